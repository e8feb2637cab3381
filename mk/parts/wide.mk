# The AVX-512 kernel and its wide engine: the same checks on this CPU, and in emulation on any with
# AVX2. A program runs the emulated code if it is linked with EMULATED_OBJECTS and EMULATED_LIBS.

ifneq ($(WIDE_FLAGS),)

EMULATION := tests/wide/emulation
# SIMDe adds vectors as signed integers, and counts on them to wrap.
EMULATION_FLAGS := -DJT_ISA_avx512 $(filter -m%,$(ISA_FLAGS_avx2)) -Wno-psabi -fwrapv \
    -fno-sanitize=signed-integer-overflow -include $(EMULATION)/avx512.h
EMULATED_OBJECTS := $(call objects,$(EMULATION)/cpu.c) $(patsubst %.c,$(BUILD)/obj/%.emulated.o, \
    $(filter src/engine/%,$(filter %.simd.c %.wide.c,$(LIB_SOURCES))))
EMULATED_LIBS := -Wl,--wrap=jt_cpu_kernels

$(BUILD)/obj/%.emulated.o: %.c $(TARGETS_FILE) | need-compiler
	$(SAY) CC $@
	@mkdir -p $(@D)
	@$(call need_header,simde/x86/gfni.h,libsimde-dev)
	$(Q)$(COMPILE) $(EMULATION_FLAGS) -O1 -g1 -c $< -o $@

CHECK_WIDE := $(BUILD)/tests/check-wide
$(CHECK_WIDE): $(BUILD)/obj/tests/wide/steps.wide.o
$(CHECK_WIDE)-emulated: $(BUILD)/obj/tests/wide/steps.wide.emulated.o $(EMULATED_OBJECTS)
$(CHECK_WIDE)-emulated: WIDE_LIBS := $(EMULATED_LIBS)
$(CHECK_WIDE) $(CHECK_WIDE)-emulated: $(TEST_SUPPORT) $(STATIC_LIB) $(call objects, \
    $(filter-out %.wide.c,$(wildcard tests/wide/*.c)) tests/kernels/checks.c tests/number/shapes.c)
	$(SAY) LD $@
	@mkdir -p $(@D)
	$(Q)$(LINK) $(filter %.o,$^) $(STATIC_LIB) $(WIDE_LIBS) -lm $(JT_LIBS) -o $@

# The suite of documents, whose limits and reuse depend on the order in which an engine allocates.
$(BUILD)/tests/document-emulated: $(SUITE_OBJECTS_document) $(EMULATED_OBJECTS) $(TEST_SUPPORT) \
    $(STATIC_LIB)
	$(SAY) LD $@
	$(Q)$(LINK_CXX) $(filter %.o,$^) $(STATIC_LIB) $(EMULATED_LIBS) $(TEST_LIBS_document) \
	    -lcriterion -lm $(JT_LIBS) -o $@

# libFuzzer gets the real instructions on a CPU that has them. A replay always emulates.
ifeq ($(and $(filter fuzz%,$(VARIANT)),$(shell grep -lw 'avx512_vbmi2.*gfni' /proc/cpuinfo)),)
$(BUILD)/fuzz/wide: $(EMULATED_OBJECTS)
FUZZ_LIBS_wide := $(EMULATED_LIBS)
endif
REPLAY_ROUNDS_wide := 1000

CI_GOALS += check-avx512
.PHONY: check-wide check-wide-emulated check-reuse-emulated check-avx512

check-wide: $(CHECK_WIDE) ## check the wide engine on this CPU, which must have AVX-512
	$< $(ARGS)

check-wide-emulated: $(CHECK_WIDE)-emulated
	$< $(ARGS)

check-reuse-emulated: $(BUILD)/tests/document-emulated
	$< --filter 'reuse/under_a_limit*'

check-avx512: ## the AVX-512 kernel in emulation: at its real sizes, and at tiny ones under the sanitizers
	@$(MAKE) check-wide-emulated check-reuse-emulated
	@$(MAKE) VARIANT=tiny check-wide-emulated

else
FUZZ_SKIP += wide
TIDY_SKIP += $(wildcard tests/wide/*.c tests/wide/*/*.c)
endif
