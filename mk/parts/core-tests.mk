# What the tests of the parser need beyond mk/test.mk: more variants, other CPUs, and slow tests.

TEST_LIBS_parallel := -Wl,--wrap=pthread_create

test-parallel: $(BUILD)/tests/parallel-module.so
$(BUILD)/tests/parallel-module.so: $(call objects,tests/parallel/module/module.c) $(STATIC_LIB)
	$(SAY) LD $@
	@mkdir -p $(@D)
	$(Q)$(LINK) -shared -Wl,--exclude-libs,ALL $^ $(JT_LIBS) -o $@

$(BUILD)/tests/shape: $(call objects,tests/kernels/checks.c)

# The suites run again with tiny windows, blocks and segments.
TINY_SUITES += document kernels parallel scalar shape tape

CI_GOALS += unit-tiny unit-tsan check-instructions check-emulated
CI_PACKAGES += qemu-user $(if $(filter x86_64,$(ARCH)),gcc-aarch64-linux-gnu libc6-dev-arm64-cross)

.PHONY: unit-tiny unit-tsan check-kernels check-instructions check-emulated check-aarch64 \
    check-old-x86 check-tagging check-races test-huge

unit-tiny:
	@$(MAKE) VARIANT=tiny $(TINY_SUITES:%=test-%)

# Criterion cannot start under ThreadSanitizer, so these are plain programs.
unit-tsan:
	@$(MAKE) VARIANT=tsan ROUNDS=2000 check-races replay-threads replay-memory

# Programs that need no Criterion.
CHECK_KERNELS := $(BUILD)/tests/check-kernels
$(CHECK_KERNELS): $(call objects,tests/portable/check_kernels.c tests/kernels/checks.c)
$(BUILD)/tests/huge: $(call objects,tests/slow/huge.c)
$(BUILD)/tests/races: $(call objects,tests/races/races.c)
$(BUILD)/tests/check-tagging: $(call objects,tests/portable/check_tagging.c)
$(CHECK_KERNELS) $(addprefix $(BUILD)/tests/,huge races check-tagging): $(TEST_SUPPORT) $(STATIC_LIB)
	$(SAY) LD $@
	@mkdir -p $(@D)
	$(Q)$(LINK) $(filter %.o,$^) $(STATIC_LIB) -lm $(JT_LIBS) -o $@

check-kernels: $(CHECK_KERNELS) ## check every kernel that this CPU runs, without Criterion
	$(EMULATOR) $< $(EXPECT_KERNELS)

# 3 turns the tags on, and makes an access with a wrong one fault at once.
check-tagging: $(BUILD)/tests/check-tagging
	GLIBC_TUNABLES=glibc.mem.tagging=3 $(EMULATOR) $<

check-races: $(BUILD)/tests/races
	$<

test-huge: $(BUILD)/tests/huge ## parse documents of 5 GiB (slow)
	$<

OBJDUMP ?= objdump
check-instructions: $(STATIC_LIB)
	@OBJDUMP=$(OBJDUMP) tools/check-instructions $(BUILD)/obj/src $(ISAS)

check-emulated: $(if $(filter x86_64,$(ARCH)),check-old-x86 check-aarch64,check-kernels) ## check-kernels for older x86 CPUs and aarch64, under qemu-user

# Westmere has no AVX; Nehalem has SSE4.2 but no carry-less multiply; the Core 2 has neither.
check-old-x86: $(CHECK_KERNELS)
	qemu-x86_64 -cpu Westmere $< sse42 scalar
	qemu-x86_64 -cpu Nehalem $< scalar
	qemu-x86_64 -cpu core2duo $< scalar

check-aarch64:
	@$(MAKE) VARIANT=aarch64 CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar \
	    OBJDUMP=aarch64-linux-gnu-objdump EMULATOR='qemu-aarch64 -L /usr/aarch64-linux-gnu' \
	    EXPECT_KERNELS='neon scalar' check-instructions check-kernels check-tagging
