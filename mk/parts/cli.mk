# The command. Each file in src/cli/commands is one subcommand; another program can link CLI_FRAME.

COMMAND := $(BUILD)/jtape
CLI_COMMANDS := $(sort $(wildcard src/cli/commands/*.c))
CLI_FRAME := $(call objects,$(filter-out src/cli/main.c,$(wildcard src/cli/*.c)))
CLI_LIST := '-DJT_CLI_EACH_COMMAND(X)=$(patsubst src/cli/commands/%.c,X(%),$(CLI_COMMANDS))'

PRODUCTS += $(COMMAND)
TIDY_FLAGS += $(CLI_LIST)

# The folder's time changes when a command comes or goes.
$(BUILD)/obj/src/cli/main.o: src/cli/commands
$(BUILD)/obj/src/cli/main.o: OBJECT_FLAGS += $(CLI_LIST)

$(COMMAND): $(call objects,src/cli/main.c $(CLI_COMMANDS)) $(CLI_FRAME) $(STATIC_LIB)
	$(SAY) LD $@
	$(Q)$(LINK) $^ $(JT_LIBS) -o $@

test-cli: $(COMMAND)
