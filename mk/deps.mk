# Installing the Debian packages that the parts list, and the demo.

# `make deps demo` brings only what the library and the command need.
DEMO_PACKAGES := gcc libc6-dev libsimde-dev
ifeq ($(sort $(MAKECMDGOALS)),demo deps)
ALL_PACKAGES = $(DEMO_PACKAGES)
else
ALL_PACKAGES = $(sort $(PACKAGES) $(if $(FOR_CI),$(CI_PACKAGES)))
endif
IS_DRY_RUN := $(findstring n,$(filter-out -%,$(firstword $(MAKEFLAGS))))

.PHONY: deps demo look-for-packages
deps: ## install the Debian or Ubuntu packages that building and testing need
	@: tools/install-packages $(ALL_PACKAGES)

# The parts probe for headers as they are read, before any package is installed. So the work is done
# by the rule for an included file: make runs that before all goals, under -j too, and then reads
# everything again.
ifneq ($(and $(filter deps,$(MAKECMDGOALS)),$(if $(MAKE_RESTARTS)$(IS_DRY_RUN),,first)),)
include $(BUILD_ROOT)/packages.mk
$(BUILD_ROOT)/packages.mk: look-for-packages
	@tools/install-packages $(ALL_PACKAGES)
	@mkdir -p $(@D) && echo '# $(ALL_PACKAGES)' >$@
endif

SAMPLE := corpus/sample.json

demo: $(COMMAND) $(BUILD)/examples/first ## build the command, then check and query a sample
	$(COMMAND) check $(SAMPLE)
	$(COMMAND) get /stations/1/name $(SAMPLE)
	$(COMMAND) get /stations/0/position $(SAMPLE)
	$(BUILD)/examples/first

.PHONY: list-ci-goals list-independent-goals
list-ci-goals:
	@echo $(CI_GOALS)

list-independent-goals:
	@echo $(INDEPENDENT_GOALS)
