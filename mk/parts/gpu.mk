# The OpenCL plugin, and what finds, tests and measures it. Without OpenCL's headers it is left out.

HAVE_OPENCL := $(call have_header,CL/cl_platform.h)
OPENCL_PLUGIN := $(BUILD)/plugins/libjtape-opencl.so
OPENCL_OBJECTS := $(call objects,$(wildcard plugins/opencl/*.c) src/number/powers.c) \
    $(patsubst %.cl,$(BUILD)/obj/%.cl.o,$(wildcard plugins/opencl/*.cl))
PLUGINDIR := $(LIBDIR)/jtape

PACKAGES += ocl-icd-opencl-dev pocl-opencl-icd
CI_PACKAGES += oclgrind

# ---- Where the library looks for it ----

# $(call plugins_from,FOLDER,DEFAULT)
plugins_from = $(or $(shell realpath -ms --relative-to='$(1)' '$(PLUGINDIR)' 2>/dev/null),$(2))
PLUGINDIR_FROM_LIB := $(call plugins_from,$(LIBDIR),jtape)
PLUGINDIR_FROM_BIN := $(call plugins_from,$(BINDIR),../lib/jtape)
LOADER_OBJECT := $(call objects,src/device/loader.c)

$(BUILD)/plugin-dirs.setting: SETTING = $(PLUGINDIR) $(PLUGINDIR_FROM_LIB) $(PLUGINDIR_FROM_BIN)
$(LOADER_OBJECT): $(BUILD)/plugin-dirs.setting
$(LOADER_OBJECT): OBJECT_FLAGS += '-DJT_PLUGIN_DIR="$(PLUGINDIR)"' \
    '-DJT_PLUGIN_DIR_FROM_LIB="$(PLUGINDIR_FROM_LIB)"' \
    '-DJT_PLUGIN_DIR_FROM_BIN="$(PLUGINDIR_FROM_BIN)"'

# ---- The plugin ----

# FILE.cl becomes the string jt_cl_source_FILE.
$(BUILD)/obj/%.cl.o: %.cl | need-compiler
	$(SAY) CL $@
	@mkdir -p $(@D)
	$(Q){ echo 'const char jt_cl_source_$(*F)[] = {'; \
	      od -An -v -tx1 $< | sed "s/[0-9a-f][0-9a-f]/'\\\\x&',/g"; echo '0};'; } | \
	    $(CC) $(JT_CFLAGS) $(CFLAGS) -x c -c - -o $@

$(filter $(BUILD)/obj/plugins/%,$(OPENCL_OBJECTS)): | need-opencl
$(OPENCL_PLUGIN): $(OPENCL_OBJECTS)
	$(SAY) LD $@
	@mkdir -p $(@D)
	$(Q)$(LINK) -shared $^ -lOpenCL -pthread -o $@

.PHONY: need-opencl
need-opencl: need-compiler
	@$(call need_header,CL/cl_platform.h,ocl-icd-opencl-dev)

ifdef HAVE_OPENCL
PRODUCTS += $(OPENCL_PLUGIN)
else
FUZZ_SKIP += gpu
TIDY_SKIP += $(wildcard plugins/opencl/*.c tests/offload/driver.c bench/gpu/*.c)
endif

# ---- Tests ----

# PoCL takes seconds to compile the kernels, so all variants share its cache, and it does not
# compile them again for each size of work-group.
OPENCL_ENV := POCL_CACHE_DIR=$(abspath $(BUILD_ROOT))/pocl-cache POCL_WORK_GROUP_SPECIALIZATION=0 \
    JTAPE_PLUGIN_PATH=$(abspath $(BUILD))/plugins
STUBS := $(BUILD)/tests/stub-plugins

# The test program's own cl* functions take the place of the loader's: see tests/offload/driver.h.
TEST_LIBS_offload := -rdynamic
$(BUILD)/tests/offload: $(call objects,plugins/opencl/results.c)
$(BUILD)/obj/tests/offload/%.o: OBJECT_FLAGS += -I.
test-offload: export POCL_CACHE_DIR := $(abspath $(BUILD_ROOT))/pocl-cache
test-offload: export POCL_WORK_GROUP_SPECIALIZATION := 0
test-offload: $(OPENCL_PLUGIN) $(COMMAND) $(SHARED_LIB) $(BUILD)/examples/gpu \
    $(foreach stub,other-version no-loader,$(STUBS)/$(stub)/$(notdir $(OPENCL_PLUGIN)))

$(STUBS)/other-version/%.so: $(call objects,tests/offload/stubs/other_version.c)
	@mkdir -p $(@D)
	$(Q)$(LINK) -shared $< -o $@

# The real plugin's code, but the loader that it asks for is nowhere.
$(STUBS)/no-loader/%.so: $(OPENCL_OBJECTS) $(call objects,tests/offload/stubs/other_version.c)
	@mkdir -p $(@D)
	$(Q)$(LINK) -shared $(lastword $^) -Wl,-soname,libOpenCL-absent.so.1 -o $(@D)/link-only
	$(Q)$(LINK) -shared $(OPENCL_OBJECTS) -Wl,--no-as-needed $(@D)/link-only -o $@

$(BUILD)/fuzz/gpu: | $(OPENCL_PLUGIN)
FUZZ_ENV_gpu := $(OPENCL_ENV) ASAN_OPTIONS=detect_leaks=0
FUZZ_ARGS_gpu := -timeout=120
REPLAY_ROUNDS_gpu := 1500

SIMULATED := $(BUILD)/tests/offload-simulated
$(SIMULATED): $(call objects,tests/offload/simulated/main.c) $(TEST_SUPPORT) $(STATIC_LIB)
	$(SAY) LD $@
	$(Q)$(LINK) $^ -lm $(JT_LIBS) -o $@

# Oclgrind exits with the program's status, and tells what it found only in its log. It lacks some
# instructions that its own optimizer makes.
CI_GOALS += oclgrind
.PHONY: oclgrind test-gpu-huge
oclgrind: $(SIMULATED) $(OPENCL_PLUGIN) ## the GPU kernels under a simulator that finds races
	@for window in 128 4096; do \
	    $(OPENCL_ENV) oclgrind --data-races --uniform-writes --check-api \
	        --build-options -cl-opt-disable --log $(BUILD)/oclgrind.log $< $$window || exit 1; \
	    if [ -s $(BUILD)/oclgrind.log ]; then head -50 $(BUILD)/oclgrind.log; exit 1; fi; \
	done

test-gpu-huge: ## parse more than 4 GiB on the OpenCL device
	@JTAPE_TEST_HUGE=1 $(MAKE) test-offload ARGS="--filter 'huge/*'"

# ---- The benchmark ----

# It has the plugin's queues linked in as well, to time the bus and the kernels on their own.
$(eval $(call bench_program,gpu,simdjson))
BENCH_LIBS_gpu := -lOpenCL
$(BUILD)/bench/gpu: $(OPENCL_OBJECTS)
bench-gpu: export JTAPE_PLUGIN_PATH := $(abspath $(BUILD))/plugins
bench-gpu: $(OPENCL_PLUGIN) ## the GPU path beside the CPU's and simdjson, from 1 KB to 2 GB
