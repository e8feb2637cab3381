# The command. The viewer links all of it but the subcommands: CLI_FRAME.

COMMAND := $(BUILD)/jtape
CLI_SOURCES := $(sort $(shell find src/programs/jtape -name '*.c'))
CLI_FRAME := $(call objects,$(filter-out src/programs/jtape/commands/%,$(CLI_SOURCES)))

PRODUCTS += $(COMMAND)

$(COMMAND): $(call objects,$(CLI_SOURCES)) $(STATIC_LIB)
	$(SAY) LD $@
	$(Q)$(LINK) $^ $(JT_LIBS) -o $@

test-cli: $(COMMAND)
