# JSON Schema: what its tests need, and its benchmark.

$(BUILD)/tests/schema: $(call objects,tests/cli/expect.c)
test-schema: $(COMMAND) $(BUILD)/examples/validate

$(eval $(call bench_program,schema))
BENCH_GOALS += bench-schema
bench-schema: ## JSON Schema; ARGS='--sets FOLDER --ajv FOLDER' takes real schemas, beside Ajv
