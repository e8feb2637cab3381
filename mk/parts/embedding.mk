# What jtape brings into someone else's program: its size, its parts and its exports; and Windows.

CI_GOALS += test-core test-linked-parts check-msvc-headers
.PHONY: test-core test-linked-parts check-msvc-headers test-dll

ifneq ($(filter -DJT_CORE,$(CPPFLAGS) $(CFLAGS)),)
$(error JT_CORE is for the amalgamation and for CMake: see docs/install.md)
endif

# ---- JT_CORE ----

CORE := $(VENDORED)/core
MOST_CORE_BYTES := 200000

$(CORE)/first: examples/first.c $(CORE)/jtape.o
	$(SAY) LD $@
	$(Q)gcc -O2 -s -Wl,--gc-sections -I$(AMALGAMATION_DIR) $^ -o $@

$(CORE)/check-kernels: tests/portable/check_kernels.c tests/kernels/checks.c $(CORE)/jtape.o \
    $(patsubst %,tests/support/%.c,allocator compare files generate guard mutate records text verify)
	$(SAY) LD $@
	$(Q)gcc -D_GNU_SOURCE -DONLY_PUBLIC_API -Iinclude -Itests $^ -lm -o $@

# The object was compiled with hidden visibility, as a plugin's are.
test-core: $(CORE)/first $(CORE)/check-kernels test-amalgamation/core ## its size, values and imports
	$<
	@size=$$(wc -c <$<) && echo "a program that only parses has $$size bytes" && \
	    test $$size -lt $(MOST_CORE_BYTES)
	$(CORE)/check-kernels $$(cat $(CORE)/values.txt)
	@! nm -u $(CORE)/jtape.o | grep -E 'pthread|dlopen'
	@gcc -shared -Wl,--no-undefined $(CORE)/jtape.o -o $(CORE)/plugin.so
	@! nm -D --defined-only $(CORE)/plugin.so | grep jt_

# ---- The full build ----

test-linked-parts: $(STATIC_LIB) $(VENDORED)/gcc/jtape.o ## a program links only the parts that it calls
	@tests/vendored/linked-parts.sh '$(LIB_OBJECTS)' $(STATIC_LIB)
	@tests/vendored/linked-parts.sh '$(LIB_OBJECTS)' $(VENDORED)/gcc/jtape.o -Wl,--gc-sections

# ---- Windows ----

# What MSVC would see of the headers, macros included, may have no reserved name but these. Of
# syntax, check-headers allows only the standard's.
MSVC_HAS_c := __VA_ARGS__ __typeof__
MSVC_HAS_c++ := __VA_ARGS__

check-msvc-headers: check-msvc-headers/c check-msvc-headers/c++
check-msvc-headers/%: $(AMALGAMATION)
	@found=$$({ echo start; sed '/^#include </d' $(AMALGAMATION_DIR)/jtape.h; } | \
	    gcc -x $* -undef -nostdinc -U__GNUC__ -D_WIN32 -D_MSC_VER=1939 -DJT_INLINE -E -dD -P - | \
	    sed '1,/^start$$/d' | grep -oE '\b_[_A-Z]\w*' | LC_ALL=C sort -u | xargs); \
	test "$$found" = "$(MSVC_HAS_$*)" || { echo "MSVC would see these in $*: $$found" >&2; exit 1; }

ifeq ($(ARCH),x86_64)
CI_GOALS += test-dll
CI_PACKAGES += clang-tools lld llvm libwine-dev
endif

DLL := $(VENDORED)/dll
LLVM_TOOLS = $(shell llvm-config --bindir)

# Unoptimised to save time, unless DLL_BUILD_TYPE=Release.
test-dll: $(VENDORED)/kernels.txt ## a DLL by clang-cl and CMake: its exports, and a program under Wine
	@MAKEFLAGS= CFLAGS= cmake -G Ninja -S tests/vendored/dll -B $(DLL) -DJTAPE=$(CURDIR) \
	    -DCMAKE_TOOLCHAIN_FILE=toolchain.cmake -DLLVM=$(LLVM_TOOLS) \
	    -DCMAKE_BUILD_TYPE=$(or $(DLL_BUILD_TYPE),None) >$(DLL).log 2>&1 && \
	    cmake --build $(DLL) >$(DLL).log 2>&1 || { tail -40 $(DLL).log; exit 1; }
	@llvm-readobj --coff-exports $(DLL)/jtape.dll | sed -n 's/ *Name: \(.\+\)/\1/p' | \
	    LC_ALL=C sort | diff packaging/exports.txt -
	@mkdir -p $(PORTS)
	cd $(DLL) && $(WINE) app.exe >kernels.txt
	@tr -d '\r' <$(DLL)/kernels.txt | diff $< -
