# The writer's tests and benchmark.

test-write: $(COMMAND) $(BUILD)/examples/reply $(BUILD)/examples/forward
$(BUILD)/tests/write: $(call objects,tests/cli/expect.c) $(CLI_FRAME)

# The functions whose calls tests/write/test_witnesses.c counts.
WRITE_WITNESSES := put_string put_double output_make_room write_keyn open_slowly \
    close_slowly literal_slowly integer_slowly read_tail skip_separator boundary_find \
    put_bytes put_long_line_break output_try_room text_style_of \
    $(if $(filter x86_64,$(ARCH)),escape_avx2 is_utf8_avx2 spell_doubles_avx2)
TEST_LIBS_write += $(WRITE_WITNESSES:%=-Xlinker --wrap=jt_%)

$(eval $(call bench_program,write,yyjson simdjson RapidJSON))
$(call objects,bench/write/simdjson.cpp): OBJECT_FLAGS += \
    $(if $(filter x86_64,$(ARCH)),-march=haswell -mtune=generic)
BENCH_GOALS += bench-write
bench-write: ## writing documents and replies, beside yyjson, simdjson, RapidJSON and jq
bench-write: $(COMMAND)
bench-write: override ARGS += --command $(COMMAND)
