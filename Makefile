# `make help` lists the goals. Each file under mk/ holds one job.
#
# A file in mk/parts/ describes one part of the product, and may add to:
#   PRODUCTS       what plain `make` builds
#   PACKAGES       what `make deps` installs; CI_PACKAGES for what only CI needs
#   TEST_GOALS     what `make test` runs; CI_GOALS for what only CI runs
#   INDEPENDENT_GOALS  those CI goals that write no file that another goal uses: they run alongside
#   INSTALL_GOALS  what `make install` runs, and INSTALLED, the files that these leave
# A goal followed by `## text` shows in `make help`.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.SUFFIXES:
MAKEFLAGS += --no-print-directory

# These goals take all cores, unless the command line has a -j. Benchmarks must run one at a time.
ifeq ($(MAKELEVEL) $(filter-out all demo deps test,$(MAKECMDGOALS)),0 )
MAKEFLAGS += $(addprefix -j,$(shell nproc))
endif

include mk/config.mk mk/library.mk mk/test.mk $(sort $(wildcard mk/parts/*.mk))
include mk/deps.mk mk/install.mk mk/lint.mk

.PHONY: all test ci clean help

all: $(PRODUCTS) ## the libraries, the command, and each plugin whose dependency is there

test: $(TEST_GOALS) ## the tests; .ci/run repeats them under the sanitizers

unit: $(patsubst %,test-%,$(filter-out $(SUITES_SKIPPED),$(SUITES)))

ci: $(CI_GOALS)

clean: ## remove all that was built
	rm -rf $(BUILD_ROOT)

help:
	@sed -n 's/^\([a-z0-9-]*\):.*## \(.*\)/\1|\2/p' Makefile mk/*.mk mk/parts/*.mk | sort | \
	    awk -F'|' '{ printf "  make %-16s %s\n", $$1, $$2 }'

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
