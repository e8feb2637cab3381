# The library as two files, and the other ways to build it inside someone else's project.

AMALGAMATION_DIR := $(BUILD_ROOT)/amalgamation
AMALGAMATION := $(AMALGAMATION_DIR)/jtape.c $(AMALGAMATION_DIR)/jtape.h

.PHONY: amalgamation
amalgamation: $(AMALGAMATION) ## the library as jtape.c and jtape.h, in build/amalgamation

$(AMALGAMATION_DIR)/jtape.h: $(AMALGAMATION_DIR)/jtape.c ;
$(AMALGAMATION_DIR)/jtape.c: $(shell find include src) $(wildcard tools/amalgamate*) \
    packaging/kernel.c.in packaging/beyond-core.txt
	$(SAY) GEN $@
	$(Q)tools/amalgamate $(@D) $(LIB_SOURCES)

# ---- Tests. Each way to build it has a folder, a compiler and flags. ----

CI_PACKAGES += python3 clang cmake meson ninja-build
CI_GOALS += test-amalgamation test-build-systems

VENDORED := $(BUILD_ROOT)/vendored
VENDOR_WAYS := gcc gcc-fast clang-fast $(if $(filter x86_64,$(ARCH)),aarch64)
VENDOR_CC_gcc := gcc -O2 -ffunction-sections -fdata-sections
VENDOR_CC_core := $(VENDOR_CC_gcc) -DJT_CORE -fPIC -fvisibility=hidden
VENDOR_CC_gcc-fast := gcc -O3 -ffast-math -march=native
VENDOR_CC_clang-fast := clang -O3 -ffast-math -march=native
VENDOR_CC_aarch64 := aarch64-linux-gnu-gcc -O2 -ffast-math -DJT_CORE
VENDOR_RUN_aarch64 := qemu-aarch64 -L /usr/aarch64-linux-gnu
VALUES_SOURCES := tests/vendored/values.c \
    $(patsubst %,tests/support/%.c,compare files generate mutate text)

$(VENDORED)/%/jtape.o: $(AMALGAMATION)
	$(SAY) CC $@
	@mkdir -p $(@D)
	$(Q)$(VENDOR_CC_$*) -Wall -Wextra -Werror -c $< -o $@

# The amalgamation's header comes first, and its guards then keep the tree's own out.
$(VENDORED)/%/values: $(VALUES_SOURCES) $(VENDORED)/%/jtape.o
	$(SAY) LD $@
	$(Q)$(VENDOR_CC_$*) -O1 -D_GNU_SOURCE -I$(AMALGAMATION_DIR) -Iinclude -Itests $^ -o $@

# The kernels that the library itself runs here.
$(VENDORED)/kernels.txt: $(call objects,tests/vendored/app.c) $(STATIC_LIB)
	@mkdir -p $(@D)
	$(Q)$(LINK) $^ $(JT_LIBS) -o $(@D)/app && $(@D)/app >$@

# Those that JT_CORE has of them, and of the exports.
$(VENDORED)/core-kernels.txt: $(VENDORED)/kernels.txt
	@grep -vx -e avx512 -e sse42 $< >$@
$(VENDORED)/core-exports.txt: packaging/exports.txt include/jtape.h include/jtape/write.h \
    include/jtape/edit.h
	@mkdir -p $(@D)
	@sed -n 's/^JT_API [^(]*\(jt_[a-z0-9_]*\)(.*/\1/p' $(filter %.h,$^) | LC_ALL=C sort >$@

is_core = $(filter -DJT_CORE,$(VENDOR_CC_$*))

.PHONY: test-amalgamation test-build-systems
test-amalgamation/%: $(VENDORED)/%/values $(VENDORED)/core-kernels.txt $(VENDORED)/core-exports.txt
	$(VENDOR_RUN_$*) $< >$<.txt
	@$(if $(VENDOR_RUN_$*),printf 'neon\nscalar\n',cat $(VENDORED)/$(if $(is_core),core-)kernels.txt) | \
	    diff - $<.txt
	@nm -g --defined-only $(<D)/jtape.o | awk '{ print $$3 }' | LC_ALL=C sort | \
	    diff $(if $(is_core),$(VENDORED)/core-,packaging/)exports.txt - || \
	    { echo "the amalgamation's symbols differ" >&2; exit 1; }

# The README's own command finds the header for the README's own program.
.PHONY: test-readme-vendors
test-readme-vendors: $(AMALGAMATION)
	@mkdir -p $(VENDORED)/readme && cp $(AMALGAMATION_DIR)/jtape.[ch] $(VENDORED)/readme
	@sed -n '/^#include <jtape.h>/,/^}/p' README.md >$(VENDORED)/readme/app.c
	command=$$(grep -o 'cc [^`]* app.c jtape.c' README.md) && cd $(VENDORED)/readme && \
	    grep -q 'int main' app.c && $$command -fsyntax-only

test-amalgamation: $(VENDOR_WAYS:%=test-amalgamation/%) test-readme-vendors ## its values, kernels and symbols
	clang --target=aarch64-linux-gnu -Wall -Wextra -Werror -c $(AMALGAMATION_DIR)/jtape.c -o /dev/null

test-build-systems: $(VENDORED)/kernels.txt $(VENDORED)/core-kernels.txt ## CMake projects and Meson
	tests/vendored/build-systems.sh $^
