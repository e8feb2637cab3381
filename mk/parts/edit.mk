# Editing: what its tests and fuzz targets need.

$(BUILD)/fuzz/edit: $(call objects,fuzz/edit/model.c)
REPLAY_ROUNDS_edit := 3000

$(BUILD)/tests/edit: $(call objects,tests/cli/expect.c)
test-edit: $(BUILD)/jtape $(BUILD)/examples/edit
