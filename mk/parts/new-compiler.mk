# A compiler newer than Debian's, from conda-forge, since each release finds more to warn of.

NEW_GCC_VERSION := 16
NEW_GCC_HOME := $(abspath $(BUILD_ROOT))/gcc-$(NEW_GCC_VERSION)
NEW_GCC := $(NEW_GCC_HOME)/bin/$(ARCH)-conda-linux-gnu-gcc

# It brings a libc of its own, but the plugins need the system's headers and libraries.
ON_THE_SYSTEM := --sysroot=/ -idirafter /usr/include/$(ARCH)-linux-gnu -B/usr/lib/$(ARCH)-linux-gnu

CI_GOALS += check-new-compiler
INDEPENDENT_GOALS += check-new-compiler

$(NEW_GCC):
	micromamba create -q -y -p $(NEW_GCC_HOME) --override-channels -c conda-forge \
	    'gcc_impl_linux-$(if $(filter x86_64,$(ARCH)),64,$(ARCH))=$(NEW_GCC_VERSION)'

.PHONY: check-new-compiler
check-new-compiler: ## build all with a current gcc, with warnings as errors, and run the demo
ifneq ($(shell command -v micromamba),)
	@$(MAKE) $(NEW_GCC)
	@$(MAKE) VARIANT=new-gcc CC='$(NEW_GCC) $(ON_THE_SYSTEM)' CFLAGS=-O2 WERROR=1 all demo
else
	@echo "skipped: the build with gcc $(NEW_GCC_VERSION), which needs micromamba"
endif
