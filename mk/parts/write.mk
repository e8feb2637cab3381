# The writer's tests and benchmark.

test-write: $(COMMAND) $(BUILD)/examples/reply $(BUILD)/examples/forward
$(BUILD)/tests/write: $(call objects,tests/cli/expect.c) $(CLI_FRAME)

$(eval $(call bench_program,write,yyjson))
BENCH_GOALS += bench-write
bench-write: ## writing documents, beside yyjson and jq
bench-write: $(COMMAND)
bench-write: override ARGS += --command $(COMMAND)
