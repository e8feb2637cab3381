# The drop-in shims: plugins/shim, and a folder for each host library.

SHIM_HOSTS := jansson json-c cjson
SHIM_MODULE_jansson := jansson
SHIM_MODULE_json-c := json-c
SHIM_MODULE_cjson := libcjson
# The oldest versions that have all that a shim calls.
SHIM_NEEDS_jansson := jansson >= 2.14
SHIM_NEEDS_json-c := json-c >= 0.15
SHIM_NEEDS_cjson := libcjson >= 1.7.13

SHIMS := $(foreach host,$(SHIM_HOSTS), \
    $(shell $(PKG_CONFIG) --exists '$(SHIM_NEEDS_$(host))' 2>/dev/null && echo $(host)))
SHIMS_ABSENT := $(filter-out $(SHIMS),$(SHIM_HOSTS))
SHIM_LIBS := $(SHIMS:%=$(BUILD)/plugins/libjtape-%.so)
shim_objects = $(call objects,$(wildcard plugins/shim/*.c plugins/$(1)/*.c))
shim_host_libs = $(shell $(PKG_CONFIG) --libs $(SHIM_MODULE_$(1)))

PRODUCTS += $(SHIM_LIBS)
PACKAGES += libjansson-dev libjson-c-dev libcjson-dev
CI_PACKAGES += jshon jose cryptsetup-bin mosquitto mosquitto-clients
TEST_GOALS += test-shim-loading test-shim-threads
CI_GOALS += test-dropin shim-races
INSTALL_GOALS += $(SHIMS:%=install-shim-%)
INSTALLED += $(SHIM_HOSTS:%=$(LIBDIR)/libjtape-%.so) $(SHIM_HOSTS:%=$(LIBDIR)/pkgconfig/jtape-%.pc)
FUZZ_SKIP += $(SHIMS_ABSENT)
SUITES_SKIPPED += $(SHIMS_ABSENT)
TIDY_SKIP += $(foreach host,$(SHIMS_ABSENT), \
    $(wildcard plugins/$(host)/*.c tests/$(host)/*.c tests/shim/programs/$(host).c))

# A shim calls libc once or more for each value.
$(foreach host,shim $(SHIM_HOSTS),$(BUILD)/obj/plugins/$(host)/%.o): OBJECT_FLAGS += -fno-plt

# It is never unloaded, because threads that end later run its code to free their workspaces.
# It loads its host, though it names none of its symbols.
define shim_rules
$(BUILD)/obj/plugins/$(1)/%.o $(BUILD)/obj/tests/$(1)/%.o: \
    OBJECT_FLAGS += $$(call peer_flags,$(SHIM_MODULE_$(1)))
$(BUILD)/plugins/libjtape-$(1).so: $(call shim_objects,$(1)) $(STATIC_LIB)
	$$(SAY) LD $$@
	@mkdir -p $$(@D)
	$$(Q)$$(LINK) -shared -Wl,-soname,$$(@F) -Wl,--exclude-libs,ALL -Wl,-z,nodelete $$^ \
	    -Wl,--push-state,--no-as-needed $$(call shim_host_libs,$(1)) -Wl,--pop-state \
	    -lm $(JT_LIBS) -o $$@

# Suites and fuzz targets link a shim's objects, to read its counters and to sanitize it.
$(BUILD)/tests/$(1) $(BUILD)/tests/$(1)-races $(BUILD)/fuzz/$(1): $(call shim_objects,$(1)) \
    $(call objects,tests/shim/observe.c tests/$(1)/ways.c)
$(BUILD)/tests/$(1): $(call objects,tests/shim/sameness.c tests/shim/resources.c \
    $(if $(filter-out json-c,$(1)),tests/shim/hooks.c))
TEST_LIBS_$(1) = $$(call shim_host_libs,$(1)) -Wl,--wrap=malloc
FUZZ_LIBS_$(1) = $$(call shim_host_libs,$(1))
endef
$(foreach host,$(SHIMS),$(eval $(call shim_rules,$(host))))
TEST_LIBS_cjson += -Wl,--wrap=nl_langinfo,--wrap=jt_parse_into
TEST_LIBS_jansson += -Wl,--wrap=explicit_bzero,--wrap=pread64

SHIM_RACES := $(SHIMS:%=$(BUILD)/tests/%-races)
$(SHIM_RACES): $(BUILD)/tests/%-races: $(call objects,tests/shim/races.c) $(TEST_SUPPORT) \
    $(STATIC_LIB)
	$(SAY) LD $@
	@mkdir -p $(@D)
	$(Q)$(LINK) $(filter %.o,$^) $(STATIC_LIB) $(call shim_host_libs,$*) -lm $(JT_LIBS) -o $@

.PHONY: test-shim-threads shim-races
test-shim-threads: $(SHIM_RACES)
	@for program in $^; do echo $$program && $$program || exit 1; done

shim-races:
	@$(MAKE) VARIANT=tsan test-shim-threads

# In LIBDIR itself, where the linker and a bare name in LD_PRELOAD find it.
install-shim-%: $(BUILD)/plugins/libjtape-%.so
	install -d '$(DESTDIR)$(LIBDIR)/pkgconfig'
	install -m 755 $< '$(DESTDIR)$(LIBDIR)'
	sed -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@VERSION@|$(VERSION)|' -e 's|@HOST@|$*|g' \
	    -e 's|@MODULE@|$(SHIM_MODULE_$*)|' plugins/shim/shim.pc.in \
	    > '$(DESTDIR)$(LIBDIR)/pkgconfig/jtape-$*.pc'

SHIM_STAGE := $(abspath $(BUILD))/shim-stage

.PHONY: test-shim-loading test-dropin
test-shim-loading: $(SHIM_LIBS)
	@$(foreach host,$(SHIMS_ABSENT),echo "skipped: the $(host) shim needs $(SHIM_NEEDS_$(host))";)
	@rm -rf $(SHIM_STAGE)
	@$(if $(SHIMS),$(MAKE) -s DESTDIR=$(SHIM_STAGE) $(SHIMS:%=install-shim-%))
	@CC='$(CC)' tests/shim/loading.sh $(SHIM_STAGE)$(LIBDIR) $(SHIMS)

test-dropin: $(SHIM_LIBS) ## jshon, jose, cryptsetup and mosquitto_sub, with and without the shims
	@tests/shim/dropin.sh $(abspath $(BUILD))/plugins

$(eval $(call bench_program,shims,))
BENCH_GOALS += bench-shims
bench-shims: ## Jansson, json-c and cJSON programs, with and without their shims
bench-shims: $(SHIM_LIBS)

test-migration: $(BUILD)/examples/migrated

# json-c 0.16 itself leaks on some broken texts. The suite checks the shim for leaks.
FUZZ_ENV_json-c := ASAN_OPTIONS=detect_leaks=0
