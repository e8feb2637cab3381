# Number conversion: the table of powers, and what its tests need.

PACKAGES += libfast-float-dev locales
CI_PACKAGES += python3
CI_GOALS += check-powers

.PHONY: powers check-powers
powers:
	tools/make-powers > src/number/powers.c
	tools/make-layouts > src/number/layouts.c

check-powers:
	@tools/make-powers | cmp - src/number/powers.c || \
	    { echo "src/number/powers.c is out of date: run 'make powers'" >&2; exit 1; }
	@tools/make-layouts | cmp - src/number/layouts.c || \
	    { echo "src/number/layouts.c is out of date: run 'make powers'" >&2; exit 1; }

# A locale with a decimal comma, which the tests find through LOCPATH.
$(BUILD)/locale/comma/LC_NUMERIC:
	$(SAY) GEN $(@D)
	@mkdir -p $(@D)
	$(Q)localedef -i de_DE -f ISO-8859-1 $(@D) || \
	    { echo "localedef failed: install locales, or run 'make deps'" >&2; exit 1; }

test-number: $(BUILD)/locale/comma/LC_NUMERIC

$(BUILD)/tests/check-doubles: $(call objects,tests/doubles/main.c tests/number/printers.simd.c) \
    $(STATIC_LIB)
	$(SAY) LD $@
	@mkdir -p $(@D)
	$(Q)$(LINK) $^ -lm $(JT_LIBS) -o $@

.PHONY: check-doubles
check-doubles: $(BUILD)/tests/check-doubles ## print 400 million doubles and every float, on each kernel; takes minutes
	$< $(or $(ARGS),100)
