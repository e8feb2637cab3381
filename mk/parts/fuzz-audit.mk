# How good the fuzzing is: the lines that it reaches, and the planted bugs that it finds.

LLVM_PROFDATA ?= llvm-profdata
LLVM_COV ?= llvm-cov
COVERAGE_FLOOR := 95

VARIANT_FLAGS_coverage := -O1 -DJT_TINY -fprofile-instr-generate -fcoverage-mapping

# The targets for the parser, and all that stands between jt_parse and the tape.
PARSER_TARGETS = $(filter-out $(FUZZ_SKIP),kernels memory numbers pointer select short shape simdjson threads wide)
PARSER_CODE := $(wildcard src/engine/*/* src/number/decimal* src/tape/*) src/document/members.c \
    $(addprefix src/engine/,cuts.c dispatch.c edges.c engine.h pass.h segment.c) \
    $(addprefix src/parse/,duplicates.c join.c parse.c ranges.c threads.c)

CI_GOALS += check-plantable

.PHONY: fuzz-coverage report-coverage fuzz-planted check-plantable

fuzz-coverage: need-libfuzzer ## the lines of the parser that the fuzz targets reach
	@rm -f $(BUILD_ROOT)/coverage/*.profraw
	@LLVM_PROFILE_FILE=$(abspath $(BUILD_ROOT))/coverage/%p.profraw \
	    $(MAKE) VARIANT=coverage $(WITH_CLANG) WITH_CORPUS=yes report-coverage

COVERED = $(PARSER_TARGETS:%=-object $(BUILD)/fuzz/%) -instr-profile $(BUILD)/all.profdata

report-coverage: $(PARSER_TARGETS:%=replay-%)
	@$(LLVM_PROFDATA) merge $(BUILD)/*.profraw -o $(BUILD)/all.profdata
	@$(LLVM_COV) show $(BUILD)/fuzz/kernels $(COVERED) -show-instantiations=false $(PARSER_CODE) \
	    >$(BUILD)/lines.txt
	@awk -F'|' -v floor=$(COVERAGE_FLOOR) -f fuzz/coverage.awk $(BUILD)/lines.txt

fuzz-planted: need-libfuzzer ## plant bugs in a scratch copy, and check that fuzzing finds each
	@MAKE='$(MAKE_COMMAND)' fuzz/plant-bugs $(BUILD_ROOT)/planted $(BUGS)

check-plantable:
	@fuzz/plant-bugs --check
