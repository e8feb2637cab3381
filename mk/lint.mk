# clang-format and clang-tidy over all code. `make lint FILES='a.c b.c'` checks only those.
# A part adds flags that clang-tidy needs to TIDY_FLAGS, and lists in TIDY_SKIP the files whose
# optional dependency is not installed.

CLANG_FORMAT ?= clang-format
CLANG_TIDY ?= clang-tidy
CODE_FOLDERS := $(wildcard include src plugins tests fuzz bench corpus examples tools)
FILES ?= $(shell find $(CODE_FOLDERS) -name '*.[ch]' -o -name '*.[ch]pp' -o -name '*.cl')
TIDY_FILES := $(filter-out $(TIDY_SKIP),$(filter %.c %.cpp,$(FILES)))

CI_PACKAGES += clang-format clang-tidy
CI_GOALS += lint
INDEPENDENT_GOALS += lint

.PHONY: lint format check-format
lint: check-format $(TIDY_FILES:%=tidy/%) ## clang-format and clang-tidy

format: ## reformat all code
	@$(CLANG_FORMAT) -i $(FILES)

check-format:
	@$(CLANG_FORMAT) --dry-run --Werror $(FILES)

# The path analyzer takes most of the time, so it is kept for the code that ships.
# Its default of 225,000 nodes a function would take CI past half an hour.
TIDY_DEPTH := -Xclang -analyzer-config -Xclang max-nodes=40000
tidy/tests/% tidy/bench/% tidy/fuzz/%: TIDY_CHECKS := '--checks=-clang-analyzer-*'

# A file that passed leaves a mark, and is checked again only when it or a header of it changes.
TIDY_MARKS := $(BUILD_ROOT)/tidy
TIDY_INCLUDES = $(JT_CPPFLAGS) -Itests -I. $(TIDY_FLAGS)

tidy/%: $(TIDY_MARKS)/%.passed ;

# Prints only when it finds something.
tidy = out=$$($(CLANG_TIDY) --quiet $(TIDY_CHECKS) $< -- $(TIDY_INCLUDES) $(TIDY_DEPTH) $(1) 2>&1) || \
    { echo "$$out"; exit 1; }; $(CC) $(TIDY_INCLUDES) $(1) -MM -MP -MT $@ $< >>$@.d

# $(call tidy_rule,SUFFIX,COMMANDS)
define tidy_rule
$(TIDY_MARKS)/%$(1).passed: %$(1) .clang-tidy mk/lint.mk
	$$(SAY) TIDY $$<
	@mkdir -p $$(@D) && rm -f $$@ $$@.d && touch $$@.started
	@set -e; $(2)
	@mv $$@.started $$@
endef
$(eval $(call tidy_rule,.simd.c,$$(foreach isa,$$(ISAS), \
    $$(call tidy,-std=c11 $$(ISA_FLAGS_$$(isa)));)))
$(eval $(call tidy_rule,.wide.c,$$(if $$(WIDE_FLAGS),$$(call tidy,-std=c11 $$(WIDE_FLAGS)),:)))
$(eval $(call tidy_rule,.c,$$(call tidy,-std=c11)))
$(eval $(call tidy_rule,.cpp,$$(call tidy,-std=c++17)))

-include $(wildcard $(TIDY_FILES:%=$(TIDY_MARKS)/%.passed.d))
