# The command. The viewer links all of it but the subcommands: CLI_FRAME.

COMMAND := $(BUILD)/jtape
CLI_SOURCES := $(sort $(shell find src/programs/jtape -name '*.c'))
CLI_FRAME := $(call objects,$(filter-out src/programs/jtape/commands/%,$(CLI_SOURCES)))

PRODUCTS += $(COMMAND)

# Without these two the command names compressed input, and does not read it.
PACKAGES += zlib1g-dev libzstd-dev zstd python3
CLI_LIBS := $(if $(and $(call have_header,zlib.h),$(call have_header,zstd.h)),-lz -lzstd)
UNPACK_OBJECT := $(call objects,src/programs/jtape/input/unpack.c)
$(UNPACK_OBJECT): OBJECT_FLAGS += $(if $(CLI_LIBS),-DJT_CLI_UNPACKS)
TIDY_FLAGS += $(if $(CLI_LIBS),-DJT_CLI_UNPACKS)
TEST_LIBS_view += $(CLI_LIBS)
TEST_LIBS_write += $(CLI_LIBS)

$(UNPACK_OBJECT): $(BUILD)/cli-libs.setting
$(BUILD)/cli-libs.setting: SETTING = $(CLI_LIBS)

$(COMMAND): $(call objects,$(CLI_SOURCES)) $(STATIC_LIB)
	$(SAY) LD $@
	$(Q)$(LINK) $^ $(CLI_LIBS) $(JT_LIBS) -o $@

# The command as it is built without the two libraries, for the tests.
$(COMMAND)-plain: src/programs/jtape/input/unpack.c \
    $(filter-out $(UNPACK_OBJECT),$(call objects,$(CLI_SOURCES))) $(STATIC_LIB)
	$(SAY) LD $@
	$(Q)$(COMPILE) -c $< -o $@.o
	$(Q)$(LINK) $@.o $(filter %.o %.a,$^) $(JT_LIBS) -o $@

test-cli: $(COMMAND) $(COMMAND)-plain
