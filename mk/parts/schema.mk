# JSON Schema: what its tests and fuzz targets need, and its benchmark.

$(BUILD)/tests/schema: $(call objects,tests/cli/expect.c)
test-schema: $(COMMAND) $(BUILD)/examples/validate

# The fuzz targets share the tests' model.
$(BUILD)/fuzz/schema $(BUILD)/fuzz/schema-model: $(call objects,tests/schema/model.c)
REPLAY_ROUNDS_schema-model := 1000

$(eval $(call bench_program,schema))
BENCH_GOALS += bench-schema
bench-schema: ## JSON Schema; ARGS='--sets FOLDER --ajv FOLDER' takes real schemas, beside Ajv
