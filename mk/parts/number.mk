# Number conversion: the table of powers, and what its tests need.

CI_PACKAGES += python3
CI_GOALS += check-powers

.PHONY: powers check-powers
powers:
	tools/make-powers > src/number/powers.c

check-powers:
	@tools/make-powers | cmp - src/number/powers.c || \
	    { echo "src/number/powers.c is out of date: run 'make powers'" >&2; exit 1; }
