# Other systems, and builds without threads or the GPU. See docs/platforms.md.

PORT_GOALS := check-system-headers port-switches port-musl \
    $(if $(filter x86_64,$(ARCH)),port-windows) port-zig

CI_GOALS += ports
CI_PACKAGES += musl-tools $(if $(filter x86_64,$(ARCH)),gcc-mingw-w64-x86-64-win32 wine wine64)

.PHONY: ports $(PORT_GOALS) check-system
ports: $(PORT_GOALS) ## test on musl and under Wine; link for macOS and FreeBSD

# ---- Only src/os includes a system's own headers ----

ISO_HEADERS := assert|ctype|errno|fenv|float|inttypes|limits|math|string|time|std[a-z]+
COMPILER_HEADERS := cpuid|[a-z0-9]+intrin|arm_[a-z]+|simde/.*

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
$(foreach port,$(ZIG_PORTS),$(eval PORT_CC_$(port) := \
    ZIG_GLOBAL_CACHE_DIR=$(ZIG_HOME)/cache ZIG_LOCAL_CACHE_DIR=$(ZIG_HOME)/cache \
    $(ZIG) cc -target $(port) -O1 -g0))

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
$(Q)$(PORT_CC_$*) -O0 -fno-sanitize=all -D_GNU_SOURCE -DONLY_PUBLIC_API -Iinclude -Itests $^ -lm \
    $(1) $(PORT_LIBS_$*) -o $@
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

# ---- macOS and FreeBSD, which only link ----

$(ZIG):
	micromamba create -q -y -p $(ZIG_HOME) --override-channels -c conda-forge 'zig=0.15'
$(ZIG_PORTS:%=$(PORTS)/%/jtape.o): | $(ZIG)

ifneq ($(shell command -v micromamba)$(wildcard $(ZIG)),)
port-zig: $(foreach port,$(ZIG_PORTS),$(call port_programs,$(port)))
	@grep -qa neon $(PORTS)/aarch64-macos/jtape.o && grep -qa avx512 $(PORTS)/x86_64-macos/jtape.o
else
port-zig:
	@echo "skipped: linking for macOS and FreeBSD, which needs micromamba to install zig"
endif
