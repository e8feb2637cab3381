# Fuzzing. Each fuzz/targets/NAME.c or .cpp is a target, built as $(BUILD)/fuzz/NAME: with libFuzzer
# in the variants named fuzz*, and with the replay driver in all others. It starts from the inputs
# in fuzz/seeds/json, fuzz/seeds/NAME and fuzz/regressions. Another part may set:
#   FUZZ_LIBS_NAME      libraries to link; more objects are prerequisites of $(BUILD)/fuzz/NAME
#   FUZZ_ENV_NAME       variables to run it with
#   FUZZ_ARGS_NAME      options for libFuzzer
#   REPLAY_ROUNDS_NAME  how many mutations a replay tries, if the default takes too long
#   SHORTENED_TARGETS += NAME  if its input is one JSON text, and short ones serve it well
#   FUZZ_SKIP += NAME   when something that it needs is not installed

TIME ?= 60
ROUNDS ?= 5000
SHORTEN ?= 50
FUZZ_CC ?= clang
FUZZ_CXX ?= clang++
FUZZ_CORPUS ?= $(BUILD_ROOT)/fuzz-corpus
FUZZ_FINDINGS ?= $(BUILD_ROOT)/fuzz-findings

ALL_FUZZ_TARGETS := $(sort $(basename $(notdir $(wildcard fuzz/targets/*.c fuzz/targets/*.cpp))))
FUZZ_TARGETS = $(or $(TARGET),$(filter-out $(FUZZ_SKIP),$(ALL_FUZZ_TARGETS)))
fuzz_seeds = $(wildcard fuzz/seeds/json fuzz/seeds/$(1) fuzz/regressions)

PACKAGES += libfast-float-dev
CI_PACKAGES += libsimdjson-dev
CI_GOALS += fuzz-replay

# Left to its defaults, a fuzzer spends most of its time outside the parser. Tracing comparisons
# costs a call for each, and the dictionary and the mutations supply JSON's few words anyway.
# AddressSanitizer catches null pointers and object sizes, and fuzz-replay keeps all of UBSan.
VARIANT_FLAGS_fuzz-real := $(SANITIZE) -O2 -fno-sanitize=alignment,null,object-size \
    -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp,indirect-calls,stack-depth
VARIANT_FLAGS_fuzz-tiny := $(VARIANT_FLAGS_fuzz-real) -DJT_TINY
# Short stack traces save unwinding, but with fewer than two frames LeakSanitizer reports nothing.
# A small quarantine saves fresh pages, and still outlasts one input.
FUZZ_ASAN = malloc_context_size=2:quarantine_size_mb=$(if $(filter real,$(SIZES)),64,2)
# Targets whose input is one JSON text run faster on short ones: see fuzz/mutator.c.
SHORTENED_TARGETS += kernels memory numbers pointer simdjson threads
fuzz_shorten = $(if $(filter real,$(SIZES)),0,$(if $(filter $(1),$(SHORTENED_TARGETS)),$(SHORTEN),0))
WITH_CLANG = CC=$(FUZZ_CC) CXX=$(FUZZ_CXX)

$(BUILD)/obj/fuzz/%.o: JT_CPPFLAGS += -Itests -Ifuzz
TIDY_FLAGS += -Ifuzz

ifeq ($(shell $(PKG_CONFIG) --exists simdjson 2>/dev/null && echo yes),yes)
SIMDJSON_INCLUDES := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags simdjson))
FUZZ_LIBS_simdjson := $(shell $(PKG_CONFIG) --libs simdjson) \
    -Wl,-rpath,$(shell $(PKG_CONFIG) --variable=libdir simdjson)
$(BUILD)/obj/fuzz/targets/simdjson.o: OBJECT_FLAGS += $(SIMDJSON_INCLUDES)
tidy/fuzz/targets/simdjson.cpp: TIDY_FLAGS += $(SIMDJSON_INCLUDES)
else
FUZZ_SKIP += simdjson
TIDY_SKIP += fuzz/targets/simdjson.cpp
endif

ifneq ($(filter fuzz%,$(VARIANT)),)
FUZZ_DRIVER := fuzz/mutator.c
FUZZ_LINK_FLAGS := -fsanitize=fuzzer
# Only the library's coverage should steer the search.
$(BUILD)/obj/tests/%.o $(BUILD)/obj/fuzz/%.o: VARIANT_FLAGS += -fno-sanitize=fuzzer-no-link
# The reference code reads the library's memory through calls that the sanitizers still check.
$(call objects,$(patsubst %,tests/support/%.c,compare generate mutate stage1 text verify)): \
    VARIANT_FLAGS += -fno-sanitize=address,undefined
else
FUZZ_DRIVER := fuzz/replay.c
endif

$(ALL_FUZZ_TARGETS:%=$(BUILD)/fuzz/%): $(BUILD)/fuzz/%: $(BUILD)/obj/fuzz/targets/%.o \
    $(call objects,fuzz/case.c $(FUZZ_DRIVER)) $(TEST_SUPPORT) $(STATIC_LIB)
	$(SAY) LD $@
	@mkdir -p $(@D)
	$(Q)$(LINK_CXX) $(FUZZ_LINK_FLAGS) $(filter %.o,$^) $(STATIC_LIB) $(FUZZ_LIBS_$*) -lm \
	    $(JT_LIBS) -o $@

$(BUILD)/fuzz/threads $(BUILD)/fuzz/memory: $(call objects,fuzz/schedule.c)
FUZZ_LIBS_threads := -Wl,--wrap=jt_run_tasks,--wrap=jt_ranges_produce_next
FUZZ_LIBS_memory := $(FUZZ_LIBS_threads)

.PHONY: fuzz fuzz-replay check-fuzz-target need-libfuzzer

fuzz: check-fuzz-target need-libfuzzer ## fuzz each target, or TARGET, for TIME seconds
	@$(MAKE) VARIANT=fuzz-$(or $(SIZES),tiny) $(WITH_CLANG) $(FUZZ_TARGETS:%=run-fuzzer-%)

fuzz-replay: check-fuzz-target ## the fuzz targets on their seeds and on seeded mutations
	@$(MAKE) VARIANT=tiny $(FUZZ_TARGETS:%=replay-%)

# Without -entropic=0, libFuzzer's ranking of rare features takes half of a fast target's time.
run-fuzzer-%: $(BUILD)/fuzz/%
	@mkdir -p $(FUZZ_CORPUS)/$* $(FUZZ_FINDINGS)
	ASAN_OPTIONS=$(FUZZ_ASAN) FUZZ_SHORTEN=$(call fuzz_shorten,$*) $(FUZZ_ENV_$*) $< \
	    -max_total_time=$(TIME) -entropic=0 -max_len=$(if $(filter real,$(SIZES)),70000,1024) \
	    -timeout=20 -dict=fuzz/json.dict -artifact_prefix=$(FUZZ_FINDINGS)/$*- -verbosity=0 \
	    -print_funcs=0 -print_final_stats=1 $(FUZZ_ARGS_$*) $(ARGS) $(FUZZ_CORPUS)/$* $(call fuzz_seeds,$*)

replay-%: $(BUILD)/fuzz/%
	@$(FUZZ_ENV_$*) $< $(or $(REPLAY_ROUNDS_$*),$(ROUNDS)) $(call fuzz_seeds,$*) \
	    $(if $(WITH_CORPUS),$(wildcard $(FUZZ_CORPUS)/$*))

check-fuzz-target:
	@$(if $(filter-out $(ALL_FUZZ_TARGETS),$(TARGET)), \
	    echo "no fuzz target '$(TARGET)': choose from $(ALL_FUZZ_TARGETS)" >&2; exit 1)
	@$(if $(filter-out tiny real,$(SIZES)),echo "SIZES is tiny or real" >&2; exit 1)
	@$(if $(TARGET),,$(foreach name,$(FUZZ_SKIP), \
	    echo "skipped: the fuzz target $(name), whose dependency is not installed";))

need-libfuzzer:
	@echo 'int LLVMFuzzerTestOneInput(void) { return 0; }' | \
	    $(FUZZ_CC) -fsanitize=fuzzer,address -x c - -o /dev/null 2>/dev/null || \
	    { echo "libFuzzer is missing: install clang and libclang-rt-dev, or run 'make deps fuzz'" >&2; \
	      exit 1; }

# They are large, so a plain `make deps` leaves them out.
PACKAGES += $(if $(filter fuzz%,$(MAKECMDGOALS)),clang libclang-rt-dev llvm libsimdjson-dev)
