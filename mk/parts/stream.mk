# Streams of records.

TINY_SUITES += stream
CI_GOALS += stream-races

# The fuzz target shares the tests' model. It needs no Criterion, so ThreadSanitizer can run it.
$(BUILD)/fuzz/stream: $(call objects,tests/stream/transcript.c tests/stream/model.c)

.PHONY: stream-races
stream-races:
	@$(MAKE) VARIANT=tsan replay-stream ROUNDS=6000

STREAM_EXAMPLES := $(addprefix $(BUILD)/examples/,lines push elements workers)

test-stream: $(STREAM_EXAMPLES)

$(eval $(call bench_program,stream,simdjson))
BENCH_GOALS += bench-stream
bench-stream: ## JSON Lines and the elements of an array, beside simdjson and jq
bench-stream: $(COMMAND)
