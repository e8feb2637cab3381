# Criterion tests. Each folder tests/NAME with test_*.c files is one program, build/tests/NAME, made
# of its own files, tests/support and the static library. `make test-NAME` runs it; ARGS go to it.
# A part adds what a folder needs with TEST_LIBS_NAME, and with prerequisites of test-NAME.
# It lists in SUITES_SKIPPED a folder whose optional dependency is absent.

SUITES := $(sort $(patsubst tests/%/,%,$(dir $(wildcard tests/*/test_*.c))))
TEST_SUPPORT := $(call objects,$(wildcard tests/support/*.c))

PACKAGES += libcriterion-dev
TEST_GOALS += unit
CI_GOALS += unit-asan

# With this on, the leak check can crash in a process that has loaded an OpenCL driver.
export ASAN_OPTIONS += intercept_tls_get_addr=0

# Criterion's macros do not pass the strictest warnings.
$(BUILD)/obj/tests/%.o: WARNINGS := -Wall -Wextra -Wshadow $(if $(WERROR),-Werror)
$(BUILD)/obj/tests/%.o: JT_CPPFLAGS += -Itests

# Optimising those macros takes longer than running them. The tests of inline functions are the
# exception: they must see what an optimiser makes of that code.
INLINE_TESTS := tests/document/test_inline.c tests/tape/% \
    tests/edit/test_build.c tests/edit/test_literal_keys.c
$(call objects,$(filter-out $(INLINE_TESTS),$(wildcard tests/*/test_*.c))): OBJECT_FLAGS += -O0

define suite_rules
SUITE_OBJECTS_$(1) := $(call objects,$(wildcard tests/$(1)/*.c tests/$(1)/*.cpp))
$$(SUITE_OBJECTS_$(1)): | need-criterion

$(BUILD)/tests/$(1): $$(SUITE_OBJECTS_$(1)) $(TEST_SUPPORT) $(STATIC_LIB)
	$$(SAY) LD $$@
	@mkdir -p $$(@D)
	$$(Q)$$(LINK_CXX) $$(filter %.o,$$^) $(STATIC_LIB) $$(TEST_LIBS_$(1)) -lcriterion -lm \
	    $(JT_LIBS) -o $$@

.PHONY: test-$(1)
test-$(1): $(BUILD)/tests/$(1)
	@$(BUILD)/tests/$(1) --list | grep -q . || { echo "tests/$(1) has no tests" >&2; exit 1; }
	JTAPE_BUILD=$(abspath $(BUILD)) $(BUILD)/tests/$(1) $$(ARGS)
endef
$(foreach suite,$(SUITES),$(eval $(call suite_rules,$(suite))))

.PHONY: unit unit-asan need-criterion

unit-asan: ## the test suites under AddressSanitizer and UBSan
	@$(MAKE) VARIANT=asan unit

need-criterion: need-compiler
	@$(call need_header,criterion/criterion.h,libcriterion-dev)
