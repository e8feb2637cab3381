# The AVX-512 kernel and its wide engine: the same checks on this CPU, and in emulation on any with
# AVX2. A program runs the emulated code if it is linked with EMULATED_LIBS and with
# $(call emulated,PATTERN), whose pattern must match all the SIMD sources that the program reaches.

ifneq ($(WIDE_FLAGS),)

EMULATION := tests/wide/emulation
# SIMDe adds vectors as signed integers, and counts on them to wrap.
EMULATION_FLAGS := -DJT_ISA_avx512 $(filter -m%,$(ISA_FLAGS_avx2)) -Wno-psabi -fwrapv \
    -fno-sanitize=signed-integer-overflow -include $(EMULATION)/avx512.h
emulated = $(call objects,$(EMULATION)/cpu.c) $(patsubst %.c,$(BUILD)/obj/%.emulated.o, \
    $(filter $(1),$(filter %.simd.c %.wide.c,$(LIB_SOURCES))))
EMULATED_ENGINES := $(call emulated,src/engine/%)
EMULATED_LIBS := -Wl,--wrap=jt_cpu_kernels

$(BUILD)/obj/%.emulated.o: %.c $(TARGETS_FILE) | need-compiler
	$(SAY) CC $@
	@mkdir -p $(@D)
	@$(call need_header,simde/x86/gfni.h,libsimde-dev)
	$(Q)$(COMPILE) $(EMULATION_FLAGS) -O1 -g1 -c $< -o $@

CHECK_WIDE := $(BUILD)/tests/check-wide
$(CHECK_WIDE): $(BUILD)/obj/tests/wide/steps.wide.o
$(CHECK_WIDE)-emulated: $(BUILD)/obj/tests/wide/steps.wide.emulated.o $(EMULATED_ENGINES)
$(CHECK_WIDE)-emulated: WIDE_LIBS := $(EMULATED_LIBS)
$(CHECK_WIDE) $(CHECK_WIDE)-emulated: $(TEST_SUPPORT) $(STATIC_LIB) $(call objects, \
    $(filter-out %.wide.c,$(wildcard tests/wide/*.c)) tests/kernels/checks.c tests/number/shapes.c)
	$(SAY) LD $@
	@mkdir -p $(@D)
	$(Q)$(LINK) $(filter %.o,$^) $(STATIC_LIB) $(WIDE_LIBS) -lm $(JT_LIBS) -o $@

# The suite of documents, whose limits and reuse depend on the order in which an engine allocates.
$(BUILD)/tests/document-emulated: $(SUITE_OBJECTS_document) $(EMULATED_ENGINES) $(TEST_SUPPORT) \
    $(STATIC_LIB)
	$(SAY) LD $@
	$(Q)$(LINK_CXX) $(filter %.o,$^) $(STATIC_LIB) $(EMULATED_LIBS) $(TEST_LIBS_document) \
	    -lcriterion -lm $(JT_LIBS) -o $@

# Without AVX-512, libFuzzer emulates it for the wide engine's target alone, as emulation is slow.
# A replay adds the targets whose AVX-512 code no other check would run.
ifneq ($(EMULATE),)
EMULATED_TARGETS := $(ALL_FUZZ_TARGETS)
else ifeq ($(shell grep -lsw 'avx512_vbmi2.*gfni' /proc/cpuinfo),)
EMULATED_TARGETS := wide $(if $(filter fuzz%,$(VARIANT)),,decoder select write)
endif
$(BUILD)/emulated.setting: SETTING = $(EMULATED_TARGETS)
$(ALL_FUZZ_TARGETS:%=$(BUILD)/fuzz/%): $(BUILD)/emulated.setting
$(EMULATED_TARGETS:%=$(BUILD)/fuzz/%): $(call emulated,src/%)
$(EMULATED_TARGETS:%=$(BUILD)/fuzz/%): private FUZZ_LINK_FLAGS += $(EMULATED_LIBS)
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
$(if $(EMULATE),$(error EMULATE is for x86-64 alone))
FUZZ_SKIP += wide
TIDY_SKIP += $(wildcard tests/wide/*.c tests/wide/*/*.c)
endif
