# Structs: their benchmark, and what their tests and fuzz targets need.

test-struct: $(BUILD)/examples/order $(BUILD)/examples/webhook $(BUILD)/examples/chat

$(BUILD)/fuzz/decoder: $(call objects,tests/struct/random_table.c tests/struct/decoder_pair.c)
REPLAY_ROUNDS_decoder := 400

# Glaze has no pkg-config file, and needs C++23 from gcc 13 or later. GLAZE_CXX is a compiler that
# finds it, with any flags: GLAZE_CXX='g++-14 -isystem /opt/glaze/include'.
GLAZE_CXX ?= $(CXX)
GLAZE := $(shell printf '\043include <glaze/version.hpp>\n\043if __GNUC__ < 13 && !__clang__\n\043error\n\043endif\n' | \
    $(GLAZE_CXX) -std=c++23 -E -x c++ - >/dev/null 2>&1 && echo yes)
GLAZE_SOURCE := bench/struct/glaze.cpp
ABSENT_PEER_FILES += $(if $(GLAZE),,$(GLAZE_SOURCE))
TIDY_SKIP += $(GLAZE_SOURCE)

$(eval $(call bench_program,struct,yyjson simdjson))
BENCH_GOALS += bench-struct
bench-struct: ## messages into structs and back, beside simdjson On-Demand, Glaze and yyjson

$(BUILD)/glaze.setting: SETTING = $(GLAZE) $(GLAZE_CXX)
$(call objects,bench/struct/main.c $(GLAZE_SOURCE)): $(BUILD)/glaze.setting
$(call objects,bench/struct/main.c): OBJECT_FLAGS += $(if $(GLAZE),-DHAVE_glaze)
$(call objects,$(wildcard bench/struct/*.cpp)): OBJECT_FLAGS += \
    $(if $(filter x86_64,$(ARCH)),-march=haswell -mtune=generic)
$(call objects,$(GLAZE_SOURCE)): override CXX := $(GLAZE_CXX)
$(call objects,$(GLAZE_SOURCE)): OBJECT_FLAGS += -std=c++23
