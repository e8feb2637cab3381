# Installing under DESTDIR and PREFIX, and making packages.

# make would take "/opt/my apps" for two paths, and `uninstall` would remove the file /opt/my.
$(foreach name,PREFIX BINDIR LIBDIR INCLUDEDIR DATADIR PLUGINDIR,$(if $(word 2,x$($(name))x), \
    $(error $(name) is "$($(name))", but make cannot handle a space in it)))

TEST_GOALS += test-space-in-prefix
.PHONY: test-space-in-prefix
test-space-in-prefix:
	@mkdir -p $(BUILD) && touch $(BUILD)/my
	@$(MAKE) uninstall PREFIX='$(abspath $(BUILD))/my apps' 2>&1 | grep -q 'PREFIX is .* a space'
	@rm $(BUILD)/my

PUBLIC_HEADERS := $(wildcard include/*.h include/jtape/*.h)
MANPAGE := $(BUILD)/jtape.1
CMAKEDIR := $(LIBDIR)/cmake/jtape
COMPLETION := $(DATADIR)/bash-completion/completions/jtape

# The manual page is made from the command's help. When cross-compiling, name a native jtape here.
NATIVE_COMMAND ?= $(COMMAND)

INSTALL_GOALS += install-library install-command $(if $(HAVE_OPENCL),install-opencl)
INSTALLED += $(PUBLIC_HEADERS:include/%=$(INCLUDEDIR)/%) \
    $(addprefix $(LIBDIR)/libjtape.,a so so.$(SOVERSION) so.$(VERSION)) \
    $(LIBDIR)/pkgconfig/jtape.pc $(CMAKEDIR)/jtape-config.cmake \
    $(CMAKEDIR)/jtape-config-version.cmake $(BINDIR)/jtape $(DATADIR)/man/man1/jtape.1 \
    $(COMPLETION) $(PLUGINDIR)/$(notdir $(OPENCL_PLUGIN))

# $(call fill,FILE,FOLDER) installs packaging/FILE.in with its @NAMES@ replaced.
fill = sed -e 's|@VERSION@|$(VERSION)|g' -e 's|@SOVERSION@|$(SOVERSION)|g' \
    -e 's|@PREFIX@|$(PREFIX)|g' -e 's|@LIBDIR@|$(LIBDIR:$(PREFIX)/%=$${prefix}/%)|g' \
    -e 's|@INCLUDEDIR@|$(INCLUDEDIR:$(PREFIX)/%=$${prefix}/%)|g' \
    -e "s|@INCLUDE_FROM_LIB@|$$(realpath -ms --relative-to='$(LIBDIR)' '$(INCLUDEDIR)')|g" \
    packaging/$(1).in >'$(DESTDIR)$(2)/$(1)' && chmod 644 '$(DESTDIR)$(2)/$(1)'

# Without it, a library new to /usr/local/lib is not found.
REFRESH_LOADER = $(if $(DESTDIR),:,[ "$$(id -u)" != 0 ] || PATH=$$PATH:/sbin ldconfig || true)

.PHONY: install install-library install-command install-opencl uninstall deb dist

install: $(INSTALL_GOALS) ## install under PREFIX (/usr/local), staged in DESTDIR
	@$(REFRESH_LOADER)

install-library: $(STATIC_LIB) $(SHARED_LIB)
	$(SAY) COPY '$(DESTDIR)$(LIBDIR)'
	$(Q)install -d '$(DESTDIR)$(INCLUDEDIR)/jtape' '$(DESTDIR)$(LIBDIR)/pkgconfig' \
	    '$(DESTDIR)$(CMAKEDIR)'
	$(Q)install -m 644 include/jtape.h '$(DESTDIR)$(INCLUDEDIR)'
	$(Q)install -m 644 include/jtape/*.h '$(DESTDIR)$(INCLUDEDIR)/jtape'
	$(Q)install -m 644 $(STATIC_LIB) $(SHARED_LIB).$(VERSION) '$(DESTDIR)$(LIBDIR)'
	$(Q)ln -sf libjtape.so.$(VERSION) '$(DESTDIR)$(LIBDIR)/libjtape.so.$(SOVERSION)'
	$(Q)ln -sf libjtape.so.$(SOVERSION) '$(DESTDIR)$(LIBDIR)/libjtape.so'
	$(Q)$(call fill,jtape.pc,$(LIBDIR)/pkgconfig)
	$(Q)$(call fill,jtape-config.cmake,$(CMAKEDIR))
	$(Q)$(call fill,jtape-config-version.cmake,$(CMAKEDIR))

install-command: $(COMMAND) $(MANPAGE)
	$(SAY) COPY '$(DESTDIR)$(BINDIR)'
	$(Q)install -D -m 755 $(COMMAND) '$(DESTDIR)$(BINDIR)/jtape'
	$(Q)install -D -m 644 $(MANPAGE) '$(DESTDIR)$(DATADIR)/man/man1/jtape.1'
	$(Q)install -D -m 644 packaging/completion.bash '$(DESTDIR)$(COMPLETION)'

install-opencl: $(OPENCL_PLUGIN)
	$(SAY) COPY '$(DESTDIR)$(PLUGINDIR)'
	$(Q)install -D -m 644 $< '$(DESTDIR)$(PLUGINDIR)/$(<F)'

$(MANPAGE): $(NATIVE_COMMAND) packaging/make-manpage
	$(SAY) GEN $@
	$(Q)packaging/make-manpage $(NATIVE_COMMAND) $(VERSION) >$@

uninstall: ## remove what install put there
	$(Q)rm -f $(INSTALLED:%='$(DESTDIR)%')
	$(Q)for folder in $(patsubst %,'$(DESTDIR)%',$(INCLUDEDIR)/jtape $(PLUGINDIR) $(CMAKEDIR)); do \
	    [ ! -d "$$folder" ] || rmdir --ignore-fail-on-non-empty "$$folder"; done
	@$(REFRESH_LOADER)

# A build of its own, because the library knows where its plugins are installed.
DEB_BUILD ?= $(BUILD_ROOT)/for-deb
DEB_MAINTAINER ?= jtape <jtape@localhost>
DEB_STAGE := $(abspath $(BUILD_ROOT))/deb-stage
DEB_LIBDIR = /usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH)

# A plugin serves one version of the library, so each has a folder and a package of its own.
deb: ## Debian packages, in build/deb
	@command -v dpkg-shlibdeps >/dev/null || \
	    { echo "dpkg-shlibdeps is missing: install dpkg-dev, or run 'make deps'" >&2; exit 1; }
	@rm -rf $(DEB_STAGE)
	@$(MAKE) BUILD_ROOT=$(DEB_BUILD) DESTDIR=$(DEB_STAGE) PREFIX=/usr \
	    LIBDIR=$(DEB_LIBDIR) PLUGINDIR=$(DEB_LIBDIR)/jtape/$(SOVERSION) install
	@packaging/make-debs $(DEB_STAGE) $(BUILD_ROOT)/deb $(VERSION) $(SOVERSION) '$(DEB_MAINTAINER)'

dist: amalgamation ## a source archive of the last commit, with the amalgamation, in build
	@git diff --quiet HEAD -- include packaging src tools || \
	    { echo "commit first: the amalgamation would differ from the archived sources" >&2; exit 1; }
	git archive --prefix=jtape-$(VERSION)/amalgamation/ $(AMALGAMATION:%=--add-file=%) \
	    --prefix=jtape-$(VERSION)/ -o $(BUILD_ROOT)/jtape-$(VERSION).tar.gz HEAD
