# Installing the Debian packages that the parts list.

.PHONY: deps
deps: ## install the Debian or Ubuntu packages that building and testing need
	@tools/install-packages $(sort $(PACKAGES) $(if $(FOR_CI),$(CI_PACKAGES)))
