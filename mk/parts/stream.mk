# Streams of records.

$(BUILD)/obj/src/stream/boundary.o: | need-simde

# The fuzz target shares the tests' model.
$(BUILD)/fuzz/stream: $(call objects,tests/stream/transcript.c)

$(eval $(call bench_program,stream,simdjson))
BENCH_GOALS += bench-stream
bench-stream: $(COMMAND)
