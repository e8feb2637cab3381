# Editing: its benchmark, and what its tests and fuzz targets need.

$(BUILD)/fuzz/edit: $(call objects,fuzz/edit/model.c)
REPLAY_ROUNDS_edit := 3000

$(BUILD)/tests/edit: $(call objects,tests/cli/expect.c)
test-edit: $(BUILD)/jtape $(BUILD)/examples/edit

$(eval $(call bench_program,tree,yyjson))
BENCH_GOALS += bench-tree
bench-tree: ## building replies as trees and printing them, beside yyjson

$(BUILD)/fuzz/keep $(BUILD)/fuzz/diff: $(call objects,tests/edit/properties.c)
REPLAY_ROUNDS_keep := 2000
REPLAY_ROUNDS_diff := 2000
