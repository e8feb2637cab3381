# Compilers, flags and build variants. CC, CFLAGS, CPPFLAGS and LDFLAGS are the user's.

VERSION := $(shell sed -n 's/^\#define JT_VERSION "\(.*\)"/\1/p' include/jtape.h)
# MAJOR.MINOR: only a patch release keeps the public structs and the layout of the tape.
SOVERSION := $(basename $(VERSION))

CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share

# Public test files. Tests that need them say so and skip when they are not there.
JTAPE_DATA ?= $(abspath ../shared/data)
export JTAPE_DATA

# `make VARIANT=name ...` builds under build/name with VARIANT_FLAGS_name added.
BUILD_ROOT ?= build
BUILD := $(BUILD_ROOT)$(if $(VARIANT),/$(VARIANT))

SANITIZE := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer \
    -DJT_ASSERTIONS
# JT_TINY shrinks windows, blocks, segments and chunks, so that small inputs cross their edges.
VARIANT_FLAGS_asan := $(SANITIZE)
VARIANT_FLAGS_tiny := $(SANITIZE) -DJT_TINY
VARIANT_FLAGS_tsan := -O1 -fsanitize=thread -DJT_TINY -DJT_ASSERTIONS
VARIANT_FLAGS = $(VARIANT_FLAGS_$(VARIANT))

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wstrict-prototypes \
    -Wmissing-prototypes -Wundef -Wvla -Wformat=2 -Wwrite-strings $(if $(WERROR),-Werror)

JT_CPPFLAGS := -Iinclude -Isrc -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64
# With a section for each function, a linker's --gc-sections drops all that a program never calls.
JT_CFLAGS := -std=c11 -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections -pthread
JT_LIBS := -pthread -ldl

# OBJECT_FLAGS is for target-specific additions.
COMPILE = $(CC) $(JT_CPPFLAGS) $(CPPFLAGS) $(JT_CFLAGS) $(WARNINGS) $(CFLAGS) $(VARIANT_FLAGS) \
    $(OBJECT_FLAGS) -MMD -MP
COMPILE_CXX = $(CXX) $(JT_CPPFLAGS) $(CPPFLAGS) -std=c++17 -Wall -Wextra $(if $(WERROR),-Werror) \
    $(CXXFLAGS) $(VARIANT_FLAGS) $(OBJECT_FLAGS) -MMD -MP
LINK = $(CC) $(CFLAGS) $(VARIANT_FLAGS) $(LDFLAGS)
LINK_CXX = $(CXX) $(CXXFLAGS) $(VARIANT_FLAGS) $(LDFLAGS)

# The SIMD kernels of the compiler's target. Only their own objects get these flags.
TARGETS_FILE := src/simd/targets.txt
ARCH := $(patsubst arm64,aarch64,$(firstword $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null))))
CPUS := $(shell $(CC) $(CPPFLAGS) $(CFLAGS) -dM -E src/simd/cpus.h 2>/dev/null | \
    sed -n 's/^.define JT_ON_//p')
IS_FOR_CPU = index(" $(CPUS) ", " " $$2 " ")
ISAS := $(shell awk '$$1 == "simd" && $(IS_FOR_CPU) { print $$3 }' $(TARGETS_FILE))
# $(call target_flags,KIND,ISA) is empty if this architecture has no such target.
target_flags = $(shell awk '$$1 == "$(1)" && $(IS_FOR_CPU) && $$3 == "$(2)" \
    { print "-DJT_ISA_" $$3; for (i = 4; i <= NF; i++) print "-m" $$i }' $(TARGETS_FILE))
$(foreach isa,$(ISAS),$(eval ISA_FLAGS_$(isa) := $(call target_flags,simd,$(isa))))
WIDE_FLAGS := $(call target_flags,wide,avx512)

# $(call objects,SOURCES): a *.simd.c gives one object for each instruction set, and a *.wide.c one
# only where there is AVX-512.
objects = $(patsubst %,$(BUILD)/obj/%.o, \
        $(basename $(filter-out %.simd.c $(if $(WIDE_FLAGS),,%.wide.c),$(1)))) \
    $(foreach isa,$(ISAS),$(patsubst %.simd.c,$(BUILD)/obj/%.$(isa).o,$(filter %.simd.c,$(1))))
$(BUILD)/obj/%.wide.o: OBJECT_FLAGS += $(WIDE_FLAGS)

# $(call have_header,HEADER) is "yes" or empty.
have_header = $(shell $(CC) $(CPPFLAGS) -E -include $(1) -x c /dev/null >/dev/null 2>&1 && echo yes)

# $(call need_header,HEADER,PACKAGE) is a recipe line that stops the build and names the package.
need_header = $(CC) $(CPPFLAGS) -E -include $(1) -x c /dev/null >/dev/null 2>&1 || \
    { echo "<$(1)> is missing: install $(2), or run 'make deps'" >&2; exit 1; }

# What depends on $(BUILD)/NAME.setting is made again when that target's SETTING changes.
.PHONY: FORCE
$(BUILD)/%.setting: FORCE
	@mkdir -p $(@D)
	@echo '$(SETTING)' | cmp -s - $@ || echo '$(SETTING)' >$@

# Without SIMDe, or with `make SIMDE=`, the kernels use the compiler's own intrinsics.
SIMDE := $(call have_header,simde/simde-common.h)
JT_CPPFLAGS += $(if $(SIMDE),-DJT_SIMDE)

SAY = @printf '  %-4s %s\n'
Q := $(if $(V),,@)

$(BUILD)/obj/%.o: %.c | need-compiler
	$(SAY) CC $@
	@mkdir -p $(@D)
	$(Q)$(COMPILE) -c $< -o $@

$(BUILD)/obj/%.o: %.cpp
	$(SAY) CXX $@
	@mkdir -p $(@D)
	$(Q)$(COMPILE_CXX) -c $< -o $@

define simd_rule
$(BUILD)/obj/%.$(1).o: %.simd.c $(TARGETS_FILE) | need-compiler
	$$(SAY) CC $$@
	@mkdir -p $$(@D)
	$$(Q)$$(COMPILE) $(ISA_FLAGS_$(1)) -c $$< -o $$@
endef
$(foreach isa,$(ISAS),$(eval $(call simd_rule,$(isa))))

.PHONY: need-compiler
need-compiler:
	@command -v $(firstword $(CC)) >/dev/null || \
	    { echo "$(CC) is missing: install build-essential, or run 'make deps'" >&2; exit 1; }
