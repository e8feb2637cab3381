# Selections. The fuzz target shares the tests' model.

$(BUILD)/fuzz/select: $(call objects,tests/select/model.c)
$(BUILD)/tests/select: $(call objects,tests/jsonpath/query_model.c tests/jsonpath/selection.c)
$(BUILD)/tests/select: $(call objects,tests/cli/expect.c)
test-select: $(COMMAND) $(BUILD)/examples/select
REPLAY_ROUNDS_select := 2500

$(eval $(call bench_program,select,simdjson))
BENCH_GOALS += bench-select
bench-select: ## picking a few fields, beside a whole parse and simdjson's On-Demand
$(BUILD)/bench/select: $(call objects,bench/parse/vary.c bench/query/questions.c)

# On-Demand once more for each of the wider instruction sets, after the oldest: see bench.mk.
PICKS_OBJECTS := $(patsubst %,$(BUILD)/obj/bench/select/picks.%.o,$(filter avx%,$(ON_DEMAND_ISAS)))
$(BUILD)/bench/select: $(PICKS_OBJECTS)
$(PICKS_OBJECTS): $(BUILD)/obj/bench/select/picks.%.o: bench/select/simdjson_picks.cpp \
    $(BUILD)/peers.setting
	$(SAY) CXX $@
	@mkdir -p $(@D)
	$(Q)$(COMPILE_CXX) $(BENCH_FLAGS) $(call peer_flags,simdjson) \
	    -DON_DEMAND_PICKS=on_demand_picks_$* $(ON_DEMAND_FLAGS_$*) -c $< -o $@
