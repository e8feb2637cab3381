# Search's tests, fuzz target and benchmark, and the viewer, which is left out without ncursesw.

PACKAGES += libncurses-dev tmux

# ---- The viewer ----

VIEWER := $(BUILD)/jtape-view
VIEWER_SOURCES := $(wildcard src/programs/view/*.c)
HAVE_NCURSESW := $(shell $(PKG_CONFIG) --exists ncursesw 2>/dev/null && echo yes)
# Its -D flags ask for less than _GNU_SOURCE does.
NCURSESW_FLAGS := $(if $(HAVE_NCURSESW),$(shell $(PKG_CONFIG) --cflags-only-I ncursesw))

$(call objects,$(VIEWER_SOURCES)): OBJECT_FLAGS += $(NCURSESW_FLAGS)
$(call objects,$(filter-out %/searcher.c,$(VIEWER_SOURCES))): | need-ncursesw

$(VIEWER): $(call objects,$(VIEWER_SOURCES)) $(CLI_FRAME) $(STATIC_LIB)
	$(SAY) LD $@
	$(Q)$(LINK) $^ $(shell $(PKG_CONFIG) --libs ncursesw) $(CLI_LIBS) $(JT_LIBS) -o $@

.PHONY: need-ncursesw install-viewer
need-ncursesw:
	@$(if $(HAVE_NCURSESW),, \
	    echo "ncursesw is missing: install libncurses-dev, or run 'make deps'" >&2; exit 1)

install-viewer: $(VIEWER)
	install -d '$(DESTDIR)$(BINDIR)'
	install -m 755 $< '$(DESTDIR)$(BINDIR)'

INSTALLED += $(BINDIR)/$(notdir $(VIEWER))

ifdef HAVE_NCURSESW
PRODUCTS += $(VIEWER)
INSTALL_GOALS += install-viewer
TIDY_FLAGS += $(NCURSESW_FLAGS)
test-view: $(VIEWER)
else
TIDY_SKIP += $(VIEWER_SOURCES)
endif

# ---- Tests, fuzzing and the benchmark ----

test-search test-view: $(COMMAND)
test-search: $(BUILD)/examples/search
$(BUILD)/tests/view: $(call objects,src/programs/view/searcher.c) $(CLI_FRAME)

$(BUILD)/tests/offload $(BUILD)/fuzz/search: $(call objects,tests/search/oracle.c)
REPLAY_ROUNDS_search := 2000
TINY_SUITES += search

# The same checks without Criterion, for emulated CPUs and the simulated device.
PLAIN_SEARCH := $(BUILD)/tests/search-plain
$(PLAIN_SEARCH): $(call objects,tests/search/plain/main.c tests/search/oracle.c) $(TEST_SUPPORT) \
    $(STATIC_LIB)
	$(SAY) LD $@
	@mkdir -p $(@D)
	$(Q)$(LINK) $^ -lm $(JT_LIBS) -o $@

.PHONY: check-search-kernels oclgrind-search
check-kernels: check-search-kernels
check-search-kernels: $(PLAIN_SEARCH)
	$(EMULATOR) $<

# Small work-groups make small tiles, so that a short text has several.
oclgrind: oclgrind-search
oclgrind-search: $(PLAIN_SEARCH) $(OPENCL_PLUGIN)
	@$(OPENCL_ENV) oclgrind --data-races --uniform-writes --check-api --max-wgsize 16 \
	    --build-options -cl-opt-disable --log $(BUILD)/$@.log $< Oclgrind
	@if [ -s $(BUILD)/$@.log ]; then head -50 $(BUILD)/$@.log; exit 1; fi

ifdef HAVE_OPENCL
$(BUILD)/fuzz/search bench-search: | $(OPENCL_PLUGIN)
FUZZ_ENV_search := $(FUZZ_ENV_gpu) FUZZ_SEARCH_GPU=1
FUZZ_ARGS_search := $(FUZZ_ARGS_gpu)
bench-search: export JTAPE_PLUGIN_PATH := $(abspath $(BUILD))/plugins
endif

$(eval $(call bench_program,search,))
BENCH_GOALS += bench-search
bench-search: ## whole queries beside memmem; ARGS='--tweets 804M' for a large text
