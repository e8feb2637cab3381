# The fast paths of AArch64: their test, and instructions counted under qemu.

CI_GOALS += $(if $(filter x86_64,$(ARCH)),check-neon-emulated,$(if $(filter aarch64,$(ARCH)),check-neon))
.PHONY: check-neon check-neon-emulated bench-neon count-instructions

ON_AARCH64 := VARIANT=aarch64 CC=aarch64-linux-gnu-gcc CXX=aarch64-linux-gnu-g++ \
    AR=aarch64-linux-gnu-ar EMULATOR='qemu-aarch64 -L /usr/aarch64-linux-gnu'

# These two engines again, with witnesses. They come first, so the archive's own are not linked.
WITNESSED := $(patsubst %,$(BUILD)/obj/witnessed/%.o,shape/shape two_pass/stage2)
$(BUILD)/obj/witnessed/%.o: src/engine/%.simd.c
	$(SAY) CC $@
	@mkdir -p $(@D)
	$(Q)$(COMPILE) $(ISA_FLAGS_neon) -DJT_ASSERTIONS -c $< -o $@

$(BUILD)/tests/check-neon: $(call objects,tests/portable/check_neon.c) $(WITNESSED) $(TEST_SUPPORT) \
    $(STATIC_LIB)
	$(SAY) LD $@
	@mkdir -p $(@D)
	$(Q)$(LINK) $^ -lm $(JT_LIBS) -o $@

check-neon: $(BUILD)/tests/check-neon
	$(EMULATOR) $<

check-neon-emulated:
	@$(MAKE) $(ON_AARCH64) check-neon

# ---- Counted instructions. SIMDJSON_SOURCE is a clone of simdjson; without it jtape is alone. ----

COUNTED := $(BUILD)/instructions
COUNTED_PROGRAMS := $(COUNTED)/jtape $(if $(SIMDJSON_SOURCE),$(COUNTED)/simdjson)
TIDY_SKIP += bench/instructions/simdjson.cpp

$(COUNTED)/counter.so: bench/instructions/counter.c
	@mkdir -p $(@D)
	$(Q)cc -O2 -shared -fPIC $< -o $@
$(COUNTED)/jtape: bench/instructions/jtape.c $(STATIC_LIB)
	@mkdir -p $(@D)
	$(Q)$(LINK) -Iinclude $^ $(JT_LIBS) -o $@
$(COUNTED)/simdjson: bench/instructions/simdjson.cpp
	@mkdir -p $(@D)
	$(Q)$(LINK_CXX) -DNDEBUG -I$(SIMDJSON_SOURCE)/include -I$(SIMDJSON_SOURCE)/src $< \
	    $(SIMDJSON_SOURCE)/src/simdjson.cpp -o $@

count-instructions: $(COUNTED)/counter.so $(COUNTED_PROGRAMS)
	@bench/instructions/run '$(EMULATOR)' $< '$(COUNTED_PROGRAMS)' $(JTAPE_DATA)/bench/*.json

bench-neon: ## instructions a byte on AArch64, counted under qemu
	@$(MAKE) $(ON_AARCH64) count-instructions
