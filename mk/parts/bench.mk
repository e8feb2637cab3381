# Benchmarks. Each folder bench/NAME is a program, made of its own files, bench/support, corpus/ and
# the static library. A part declares one, with the pkg-config names of the peers that it can use:
#
#   $(eval $(call bench_program,write,yyjson simdjson))
#   BENCH_GOALS += bench-write
#
# That gives build/bench/write, and a goal bench-write that runs it with CORPUS and ARGS and leaves
# build/bench/write.json. BENCH_GOALS lists what `make bench` runs. Each peer found is linked, and
# defines a macro such as HAVE_yyjson or HAVE_json_c. A file named after a peer (yyjson.c,
# simdjson_lines.cpp) is built only if that peer is found. BENCH_LIBS_NAME adds to the link.

KNOWN_PEERS := simdjson yyjson RapidJSON libcjson jansson json-c
PEERS := $(shell for p in $(KNOWN_PEERS); do $(PKG_CONFIG) --exists $$p 2>/dev/null && echo $$p; done)

# As system headers, so that their warnings are not ours.
peer_flags = $(if $(1),$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1)))) \
    $(addprefix -DHAVE_,$(subst -,_,$(1)))
peer_libs = $(if $(1),$(foreach flag,$(shell $(PKG_CONFIG) --libs $(1)),$(flag) \
    $(patsubst -L%,-Xlinker -rpath=%,$(filter -L%,$(flag)))))
peer_file_RapidJSON := rapidjson
peer_file_libcjson := cjson
peer_file_json-c := json_c
ABSENT_PEER_FILES := $(foreach peer,$(filter-out $(PEERS),$(KNOWN_PEERS)), \
    $(wildcard bench/*/$(or $(peer_file_$(peer)),$(peer))*.c*))

BENCH_SUPPORT := $(call objects,$(wildcard bench/support/*.c corpus/*.c))
BENCH_PROGRAMS :=

TIDY_FLAGS += $(call peer_flags,$(PEERS))
TIDY_SKIP += $(ABSENT_PEER_FILES)

# Much of a peer is in its headers, so adapters are built as its makers advise. Ours are too.
$(BUILD)/obj/bench/%.o $(BUILD)/obj/corpus/%.o: JT_CPPFLAGS += -I.
BENCH_FLAGS := -O3 -DNDEBUG

$(BUILD)/peers.setting: SETTING = $(call peer_flags,$(PEERS))

define bench_program
BENCH_PROGRAMS += $(BUILD)/bench/$(1)
BENCH_OBJECTS_$(1) := $(call objects,$(filter-out $(ABSENT_PEER_FILES), \
    $(wildcard bench/$(1)/*.c bench/$(1)/*.cpp)))
$$(BENCH_OBJECTS_$(1)): $(BUILD)/peers.setting
$$(BENCH_OBJECTS_$(1)): OBJECT_FLAGS += $(BENCH_FLAGS) $$(call peer_flags,$(filter $(PEERS),$(2)))

$(BUILD)/bench/$(1): $$(BENCH_OBJECTS_$(1)) $(BENCH_SUPPORT) $(STATIC_LIB)
	$$(SAY) LD $$@
	$$(Q)$$(LINK_CXX) $$(filter %.o,$$^) $(STATIC_LIB) $$(BENCH_LIBS_$(1)) \
	    -Xlinker -rpath='$$$$ORIGIN/lib' $$(call peer_libs,$(filter $(PEERS),$(2))) -lm $(JT_LIBS) \
	    -o $$@

.PHONY: bench-$(1)
bench-$(1): $(BUILD)/bench/$(1)
	$(BUILD)/bench/$(1) --json $(BUILD)/bench/$(1).json $$(ARGS) $$(CORPUS)
endef

# ---- The parsing benchmarks, which share the adapters in bench/parsers.

# Jansson before json-c: see bench/parsers/json_c.c.
$(eval $(call bench_program,parse,$(KNOWN_PEERS)))
$(eval $(call bench_program,threads,$(KNOWN_PEERS)))
BENCH_GOALS += bench-parse bench-threads
bench-parse: ## parsing on one thread, beside the peers; ARGS=--help lists the options
bench-threads: ## one large document on many threads
CI_PACKAGES += rapidjson-dev python3
PACKAGES += $(if $(filter bench%,$(MAKECMDGOALS)),rapidjson-dev python3 \
    $(if $(filter simdjson,$(PEERS)),,libsimdjson-dev))

# Of the copies of an inline function the linker keeps the first, so the oldest CPU comes first.
ON_DEMAND_SOURCE := bench/parsers/simdjson_on_demand.cpp
ON_DEMAND_ISAS := $(if $(filter simdjson,$(PEERS)),base $(if $(filter x86_64,$(ARCH)),sse42 avx2 avx512))
ON_DEMAND_FLAGS_sse42 := -march=westmere -mtune=generic
ON_DEMAND_FLAGS_avx2 := -march=haswell -mtune=generic
ON_DEMAND_FLAGS_avx512 := -march=icelake-client -mtune=icelake-server
ON_DEMAND_OBJECTS := $(ON_DEMAND_ISAS:%=$(BUILD)/obj/bench/parsers/on_demand.%.o)
ADAPTERS := $(call objects,$(filter-out $(ABSENT_PEER_FILES) $(ON_DEMAND_SOURCE), \
    $(wildcard bench/parsers/*.c bench/parsers/*.cpp)))
TIDY_FLAGS += -DON_DEMAND=on_demand_base

$(ADAPTERS) $(ON_DEMAND_OBJECTS): $(BUILD)/peers.setting
$(ADAPTERS) $(ON_DEMAND_OBJECTS): OBJECT_FLAGS += $(BENCH_FLAGS) $(call peer_flags,$(PEERS))
$(BUILD)/bench/parse: $(ADAPTERS) $(ON_DEMAND_OBJECTS)
$(BUILD)/bench/threads: $(ADAPTERS)

# The same benchmark of the amalgamation. Its functions come first and win; the library gives only
# the private ones that the adapters call. So "jtape two-pass" is not held to that engine here.
$(BUILD)/bench/parse-amalgamation: $(BENCH_OBJECTS_parse) $(ADAPTERS) $(ON_DEMAND_OBJECTS) \
    $(BENCH_SUPPORT) $(VENDORED)/gcc/jtape.o $(STATIC_LIB)
	$(SAY) LD $@
	$(Q)$(LINK_CXX) -Wl,--allow-multiple-definition $^ $(call peer_libs,$(PEERS)) -lm $(JT_LIBS) -o $@

.PHONY: bench-amalgamation
bench-amalgamation: $(BUILD)/bench/parse-amalgamation ## bench-parse, of the amalgamation
	$< --json $<.json $(ARGS) $(CORPUS)

$(ON_DEMAND_OBJECTS): $(BUILD)/obj/bench/parsers/on_demand.%.o: $(ON_DEMAND_SOURCE)
	$(SAY) CXX $@
	@mkdir -p $(@D)
	$(Q)$(COMPILE_CXX) -DON_DEMAND=on_demand_$* $(ON_DEMAND_FLAGS_$*) -c $< -o $@

# ---- Tools.

CI_GOALS += test-benchmarks
.PHONY: test-benchmarks bench-chart
test-benchmarks: $(BUILD)/bench/generate
	@$(MAKE) $(BENCH_PROGRAMS)
	tests/release/benchmarks.py $(BUILD)/bench

bench-chart: ## tables and a chart from the last run of the parsing benchmark, in build/bench
	tools/bench-report tables $(BUILD)/bench/parse.json >$(BUILD)/bench/parse.md
	tools/bench-report chart $(BUILD)/bench/parse.json >$(BUILD)/bench/parse.svg

# For a machine without the peers. Its own libc stays in use. Where a peer brings its own copy of a
# system library, that is taken.
.PHONY: bench-bundle
bench-bundle: ## copy the benchmarks and the peers' libraries to build/bundle
	@$(MAKE) $(BENCH_PROGRAMS) $(BUILD)/bench/generate
	@rm -rf $(BUILD)/bundle && mkdir -p $(BUILD)/bundle/lib
	@cp $(BENCH_PROGRAMS) $(BUILD)/bench/generate $(BUILD)/bundle
	@ldd $(BENCH_PROGRAMS) | awk '$$2 == "=>" && $$1 !~ /^lib(c|m|dl|rt|pthread|OpenCL)\.so/ \
	    && !($$1 in lib && $$3 ~ /^(\/usr)?\/lib/) { lib[$$1] = $$3 } \
	    END { for (name in lib) print lib[name] }' | xargs -r cp -fL -t $(BUILD)/bundle/lib
	@find $(BUILD)/bundle -type f -exec strip --strip-debug {} +

$(BUILD)/bench/generate: $(call objects,bench/generate/main.c) $(BENCH_SUPPORT) $(STATIC_LIB)
	$(SAY) LD $@
	@mkdir -p $(@D)
	$(Q)$(LINK) $^ -lm $(JT_LIBS) -o $@

.PHONY: bench
# One at a time, under -j too.
bench: ## time jtape beside the peers that are installed; CORPUS=folder, ARGS='--budget 60'
	@status=0; for goal in $(BENCH_GOALS); do $(MAKE) $$goal || status=1; done; exit $$status
