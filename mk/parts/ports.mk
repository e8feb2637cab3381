# Other systems, and builds without threads or the GPU. See docs/platforms.md.

PORT_GOALS := check-system-headers port-switches port-musl \
    $(if $(filter x86_64,$(ARCH)),port-windows port-cpus) port-zig

CI_GOALS += ports
CI_PACKAGES += musl-tools $(if $(filter x86_64,$(ARCH)),gcc-mingw-w64-x86-64-win32 wine wine64)

.PHONY: ports $(PORT_GOALS) check-system
ports: $(PORT_GOALS) ## test on musl, under Wine, on other CPUs and as wasm; link for macOS and FreeBSD

# ---- Only src/os includes a system's own headers ----

ISO_HEADERS := assert|ctype|errno|fenv|float|inttypes|limits|math|string|time|std[a-z]+
COMPILER_HEADERS := cpuid|[a-z0-9]+intrin|arm_[a-z]+|wasm_simd128|simde/.*

check-system-headers:
	@! grep -rnE '^\s*#\s*include\s*<' include src --exclude-dir=os \
	    --exclude-dir=programs | \
	    grep -vE '<($(ISO_HEADERS)|$(COMPILER_HEADERS))\.h>|<type_traits>' || \
	    { echo "Only src/os may include a system's own headers." >&2; exit 1; }

# ---- musl, from the tree ----

# pkg-config would offer libraries that were built for glibc.
ifneq ($(filter %musl-gcc,$(CC)),)
PKG_CONFIG := false
endif

$(BUILD)/tests/check-system: $(call objects,tests/portable/check_system.c) $(TEST_SUPPORT) \
    $(STATIC_LIB)
	$(SAY) LD $@
	$(Q)$(LINK) $^ -lm $(JT_LIBS) -o $@

# It expects no GPU, so it is pointed at a folder that has no plugin.
check-system: $(BUILD)/tests/check-system
	JTAPE_PLUGIN_PATH=$(abspath $(<D)) $<

# check-kernels shares a file with a Criterion suite, but needs none of it.
ON_MUSL := VARIANT=musl CC=musl-gcc CFLAGS=-O2 --assume-old=need-criterion

port-musl:
	@$(MAKE) $(ON_MUSL) LDFLAGS=-static demo check-kernels check-races check-system
	@! readelf -d $(BUILD_ROOT)/musl/jtape | grep NEEDED
	@$(MAKE) $(ON_MUSL) all

# ---- The rest, from the single-file build. Each port has a folder and a compiler. ----

PORTS := $(BUILD_ROOT)/ports
ZIG_HOME ?= $(abspath $(BUILD_ROOT))/zig
ZIG := $(ZIG_HOME)/bin/zig
ZIG_PORTS := aarch64-macos x86_64-macos x86_64-freebsd
MINGW := x86_64-w64-mingw32

PORT_CC_switches := $(CC) -O1 -DJT_NO_THREADS -DJT_NO_GPU
PORT_CC_windows := $(MINGW)-gcc -O2
PORT_LIBS_windows := -static
$(foreach port,$(ZIG_PORTS) x86-windows-gnu,$(eval PORT_CC_$(port) := \
    ZIG_GLOBAL_CACHE_DIR=$(ZIG_HOME)/cache ZIG_LOCAL_CACHE_DIR=$(ZIG_HOME)/cache \
    $(ZIG) cc -target $(port) -O0 -fno-sanitize=all -g0 -Wno-unused-command-line-argument))

PORT_SUPPORT := $(patsubst %,tests/support/%.c, \
    allocator compare files generate guard mutate records text verify)
PORT_PROGRAMS := check-kernels check-system races

$(PORTS)/%/jtape.o: $(AMALGAMATION)
	$(SAY) CC $@
	@mkdir -p $(@D)
	$(Q)$(PORT_CC_$*) -Wall -Wextra -Werror -c $< -o $@

# $(call link_port,LIBS) compiles a test program whole. The suffix is there because mingw adds it.
define link_port
$(SAY) LD $@
$(Q)$(PORT_CC_$*) -O0 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DONLY_PUBLIC_API -Iinclude -Itests \
    $(filter %.c %.o,$^) -lm $(1) $(PORT_LIBS_$*) -o $@
endef

$(PORTS)/%/check-kernels.exe: tests/portable/check_kernels.c tests/kernels/checks.c \
    $(PORT_SUPPORT) $(PORTS)/%/jtape.o
	$(call link_port)
$(PORTS)/%/check-system.exe: tests/portable/check_system.c $(PORT_SUPPORT) $(PORTS)/%/jtape.o
	$(call link_port)
$(PORTS)/%/races.exe: tests/races/races.c $(PORT_SUPPORT) $(PORTS)/%/jtape.o
	$(call link_port,-pthread)

# $(call port_programs,PORT)
port_programs = $(PORT_PROGRAMS:%=$(PORTS)/$(1)/%.exe)

# ---- JT_NO_THREADS and JT_NO_GPU ----

# What would load a library, start a thread, or make or change a file. Only fwrite may stay, for
# the FILE that a caller hands to jt_to_file.
LOADS_OR_WRITES := dl[a-z]+|pthread_.*|p?writev?|v?[df]printf|fopen|creat|mk(dir|o?stemp)|rename| \
    unlink|remove|fsync|ftruncate
forbidden_imports = nm -u $(1) | grep -E " _*($(subst | ,|,$(LOADS_OR_WRITES)))(64|_chk)?$$"

# glibc warns of a static program that could call dlopen. The usual build must show that the list
# finds something.
port-switches: $(PORTS)/switches/check-system.exe $(STATIC_LIB)
	$<
	@! $(call forbidden_imports,$(<D)/jtape.o) || \
	    { echo "JT_NO_THREADS and JT_NO_GPU leave these imports" >&2; exit 1; }
	@$(call forbidden_imports,$(STATIC_LIB)) | grep -c -e dlopen -e mkostemp | grep -qx 2
	$(CC) -static -Wl,--fatal-warnings -Iinclude examples/first.c $(<D)/jtape.o -o $(<D)/first
	$(<D)/first
	@for switch in JT_NO_THREADS JT_NO_GPU; do \
	    $(CC) -D$$switch -Wall -Wextra -Werror -fsyntax-only $(firstword $(AMALGAMATION)) || exit; \
	done

# ---- Other CPUs, wasm, and no system ----

# CI runs the first list. `make port-cpu/NAME` runs any, given Debian's cross compiler for it.
CPU_PORTS := i686 armv7 s390x wasm cortex-m4
MORE_CPU_PORTS := ppc64le riscv64
ifeq ($(ARCH),x86_64)
CI_PACKAGES += gcc-i686-linux-gnu libc6-dev-i386-cross gcc-arm-linux-gnueabihf \
    libc6-dev-armhf-cross gcc-s390x-linux-gnu libc6-dev-s390x-cross gcc-arm-none-eabi \
    libnewlib-arm-none-eabi wasi-libc libclang-rt-dev-wasm32 lld nodejs
endif

# The assertions check that words are aligned, which these CPUs would mostly forgive.
PORT_CC_i686 := i686-linux-gnu-gcc -O1 -DJT_ASSERTIONS
PORT_CC_armv7 := arm-linux-gnueabihf-gcc -O1 -mfpu=neon
PORT_CC_s390x := s390x-linux-gnu-gcc -O1
PORT_CC_wasm := clang --target=wasm32-wasi -O1 -msimd128
PORT_CC_cortex-m4 := arm-none-eabi-gcc -O1 -mcpu=cortex-m4 -ffunction-sections -fdata-sections
$(PORTS)/cortex-m4/%.exe: private PORT_CC_cortex-m4 := arm-none-eabi-gcc -mthumb -march=armv7
PORT_CC_ppc64le := powerpc64le-linux-gnu-gcc -O1
PORT_CC_riscv64 := riscv64-linux-gnu-gcc -O1

LINUX_CPU_PORTS := $(filter-out wasm cortex-m4,$(CPU_PORTS) $(MORE_CPU_PORTS))
$(foreach port,$(LINUX_CPU_PORTS),$(eval PORT_LIBS_$(port) := -static -pthread))
PORT_LIBS_wasm := -Wl,-z,stack-size=262144
# qemu-user 7 aborts on a Cortex-M. With the newlib for any ARMv7, the same object runs on a larger core.
PORT_LIBS_cortex-m4 := -Wl,--gc-sections --specs=rdimon.specs

PORT_RUN_i686 := qemu-i386 -cpu max
PORT_RUN_armv7 := qemu-arm
PORT_RUN_s390x := qemu-s390x
PORT_RUN_wasm := node --no-warnings --experimental-wasi-unstable-preview1 tests/portable/wasi.mjs
PORT_RUN_cortex-m4 := qemu-arm
PORT_RUN_ppc64le := qemu-ppc64le
PORT_RUN_riscv64 := qemu-riscv64

PORT_KERNEL_i686 := sse42
$(foreach port,armv7 wasm ppc64le,$(eval PORT_KERNEL_$(port) := simd128))

$(PORTS)/%/digest.exe: tests/portable/digest.c tests/struct/event.h tests/struct/sample.h \
    $(PORTS)/%/jtape.o
	$(call link_port,-O1)
$(PORTS)/%/check-limits.exe: tests/portable/check_limits.c $(PORTS)/%/jtape.o
	$(call link_port)

# The digest that all must give is that of the library which the suites have tested.
$(PORTS)/digest.txt: $(call objects,tests/portable/make_texts.c tests/portable/digest.c) \
    $(TEST_SUPPORT) $(STATIC_LIB)
	@mkdir -p $(@D)
	$(Q)$(LINK) $(filter-out %/digest.o,$^) -lm $(JT_LIBS) -o $(@D)/make-texts
	$(Q)$(LINK) $(filter %/digest.o %.a,$^) $(JT_LIBS) -o $(@D)/digest
	$(@D)/make-texts >$(@D)/texts && $(@D)/digest $(@D)/texts >$@

port-cpus: $(CPU_PORTS:%=port-cpu/%) port-system/i686 port-system/s390x port-no-system
	qemu-i386 -cpu pentium3 $(PORTS)/i686/digest.exe $(PORTS)/texts | diff $(PORTS)/digest.txt -

port-values/%: $(PORTS)/%/digest.exe $(PORTS)/%/check-limits.exe $(PORTS)/digest.txt
	$(PORT_RUN_$*) $< $(PORTS)/texts >$(<D)/digest.txt
	diff $(PORTS)/digest.txt $(<D)/digest.txt
	$(PORT_RUN_$*) $(<D)/check-limits.exe

port-cpu/%: $(PORTS)/%/check-kernels.exe port-values/%
	$(PORT_RUN_$*) $< $(PORT_KERNEL_$*) scalar
.PHONY: port-cpu/cortex-m4 port-no-system
port-cpu/cortex-m4: port-values/cortex-m4

port-system/%: $(PORTS)/%/check-system.exe
	$(PORT_RUN_$*) $<

# Without a system, all that the library imports is of ISO C or the compiler's, but for getentropy.
ISO_IMPORTS := __.*|mem[a-z]+|str[a-z]+|malloc|realloc|free|getenv|qsort|snprintf|fwrite|fflush
port-no-system: $(PORTS)/cortex-m4/jtape.o
	$(PORT_CC_cortex-m4) -Iinclude examples/first.c $< --specs=rdimon.specs -o $(<D)/first
	@arm-none-eabi-nm -u $< | grep -vE ' U ($(ISO_IMPORTS))$$' | xargs | grep -x 'w getentropy'

# ---- Windows ----

WINE := WINEPREFIX=$(abspath $(PORTS))/wine WINEDEBUG=-all LC_ALL=C.UTF-8 \
    WINEDLLOVERRIDES=mscoree,mshtml,winedbg.exe= wine

# Debian's mingw is for msvcrt.dll. This program takes the newer runtime, and so a library of its own.
PORT_CC_ucrt := $(MINGW)-gcc -O0 -D_UCRT -D__MSVCRT_VERSION__=0xE00
TIDY_SKIP += tests/portable/check_ucrt.c

$(PORTS)/ucrt/check-ucrt.exe: tests/portable/check_ucrt.c $(PORTS)/ucrt/jtape.o
	$(SAY) LD $@
	$(Q)$(PORT_CC_ucrt) -Iinclude -Itests $^ -nodefaultlibs -lmingw32 -lgcc -lmingwex -lucrt \
	    -ladvapi32 -lkernel32 -o $@

# First src/os/win32.h is held against the system's header. Then src/base/compiler.h is given an
# aligned move to rewrite, since Debian's gcc makes none of its own.
port-windows: $(call port_programs,windows) $(PORTS)/ucrt/check-ucrt.exe
	$(MINGW)-gcc -Werror -Iinclude -Isrc -include windows.h -fsyntax-only src/os/file_windows.c
	@echo 'void spill(void) { __asm__("vmovdqa64 %zmm0, 64(%rsp,%rax,2)"); }' | \
	    $(MINGW)-gcc -Isrc -include base/compiler.h -x c -c - -o $(<D)/spill.o
	@$(MINGW)-objdump -d $(<D)/spill.o | grep -q vmovdqu64
	@for program in $^; do echo "wine $$program"; $(WINE) $$program || exit; done

# ---- macOS, FreeBSD and 32-bit Windows, which only link ----

$(ZIG):
	micromamba create -q -y -p $(ZIG_HOME) --override-channels -c conda-forge 'zig=0.15'
$(ZIG_PORTS:%=$(PORTS)/%/jtape.o) $(PORTS)/x86-windows-gnu/jtape.o: | $(ZIG)

# Not in CI, since zig first takes a minute to build the C runtime.
.PHONY: port-windows32
port-windows32: $(call port_programs,x86-windows-gnu)

ifneq ($(shell command -v micromamba)$(wildcard $(ZIG)),)
port-zig: $(foreach port,$(ZIG_PORTS),$(call port_programs,$(port)))
	@grep -qa neon $(PORTS)/aarch64-macos/jtape.o && grep -qa avx512 $(PORTS)/x86_64-macos/jtape.o
else
port-zig:
	@echo "skipped: linking for macOS and FreeBSD, which needs micromamba to install zig"
endif

# ---- Speed beside yyjson. YYJSON_SOURCE is a clone of it. ----

.PHONY: bench-wasm
TIDY_SKIP += bench/instructions/yyjson.c bench/ports/wasm.c
YYJSON_FROM_SOURCE = -DNDEBUG -I$(YYJSON_SOURCE)/src $(YYJSON_SOURCE)/src/yyjson.c
PORT_FILES := $(patsubst %,$(JTAPE_DATA)/bench/%.json,twitter citm_catalog canada twitterescaped mesh)

# $(call port_bench,PORT,SOURCES,NAME)
port_bench = $(filter-out -DJT_ASSERTIONS,$(PORT_CC_$(1))) -O2 -DJT_CORE -I$(AMALGAMATION_DIR) \
    $(2) $(PORT_LIBS_$(1)) -o $(PORTS)/$(1)/$(3)

# Instructions a byte. With JTAPE_KERNEL=scalar they are those of a CPU without vectors.
bench-cpu/%: $(AMALGAMATION) $(COUNTED)/counter.so
	@mkdir -p $(PORTS)/$*
	$(call port_bench,$*,bench/instructions/jtape.c $<,jtape)
	$(call port_bench,$*,bench/instructions/yyjson.c $(YYJSON_FROM_SOURCE),yyjson)
	@bench/instructions/run $(firstword $(PORT_RUN_$*)) $(COUNTED)/counter.so \
	    '$(PORTS)/$*/jtape $(PORTS)/$*/yyjson' $(PORT_FILES)

bench-wasm: $(AMALGAMATION)
	@mkdir -p $(PORTS)/wasm
	$(call port_bench,wasm,bench/ports/wasm.c $< $(YYJSON_FROM_SOURCE),compare)
	$(PORT_RUN_wasm:node=node --no-liftoff) $(PORTS)/wasm/compare $(PORT_FILES)
