# The five rules of the tree, which docs/architecture.md gives.

CI_GOALS += check-layout

.PHONY: check-layout
check-layout: $(call objects,$(sort $(shell find src -name '*.c'))) ## the folders of src/ keep to their order
	@CC='$(CC)' tests/release/layout-rules.sh
	@tools/check-layout src $^
