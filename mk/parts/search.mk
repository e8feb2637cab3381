# Search's tests, fuzz target and benchmark, and the viewer, which is left out without ncursesw.

PACKAGES += libncurses-dev tmux

# ---- The viewer ----

VIEWER := $(BUILD)/jtape-view
VIEWER_SOURCES := $(wildcard src/view/*.c)
HAVE_NCURSESW := $(shell $(PKG_CONFIG) --exists ncursesw 2>/dev/null && echo yes)
# Its -D flags ask for less than _GNU_SOURCE does.
NCURSESW_FLAGS := $(if $(HAVE_NCURSESW),$(shell $(PKG_CONFIG) --cflags-only-I ncursesw))

$(call objects,$(VIEWER_SOURCES)): OBJECT_FLAGS += $(NCURSESW_FLAGS)
$(call objects,$(filter-out %/searcher.c,$(VIEWER_SOURCES))): | need-ncursesw

$(VIEWER): $(call objects,$(VIEWER_SOURCES)) $(CLI_FRAME) $(STATIC_LIB)
	$(SAY) LD $@
	$(Q)$(LINK) $^ $(shell $(PKG_CONFIG) --libs ncursesw) $(JT_LIBS) -o $@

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
$(BUILD)/tests/view: $(call objects,src/view/searcher.c) $(CLI_FRAME)

$(BUILD)/tests/offload $(BUILD)/fuzz/search: $(call objects,tests/search/oracle.c)
REPLAY_ROUNDS_search := 2000

ifdef HAVE_OPENCL
$(BUILD)/fuzz/search bench-search: | $(OPENCL_PLUGIN)
FUZZ_ENV_search := $(FUZZ_ENV_gpu) FUZZ_SEARCH_GPU=1
FUZZ_ARGS_search := $(FUZZ_ARGS_gpu)
bench-search: export JTAPE_PLUGIN_PATH := $(abspath $(BUILD))/plugins
endif

$(eval $(call bench_program,search,))
BENCH_GOALS += bench-search
bench-search: ## whole queries beside memmem; ARGS='--tweets 804M' for a large text
