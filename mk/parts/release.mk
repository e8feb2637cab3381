# The checks on what is released: headers, exports, examples, installing, and the example service.

CI_PACKAGES += cmake git groff-base python3 libmicrohttpd-dev
CI_GOALS += all check-headers check-exports check-docs examples test-service test-last-release \
    test-install
INDEPENDENT_GOALS += test-install

.PHONY: check-headers check-exports exports check-docs examples test-service soak-service \
    test-last-release test-install need-microhttpd

# ---- Headers and exports ----

HEADER_WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wundef -Werror

check-headers: ## each public header alone, as C99, C11 and C++17
	@for header in $(PUBLIC_HEADERS:include/%=%); do for inline in -UJT_INLINE -DJT_INLINE; do \
	    for compiler in '$(CC) -x c -std=c99' '$(CC) -x c -std=c11' '$(CXX) -x c++ -std=c++17'; do \
	        printf '#include <%s>\nint main(void) { return 0; }\n' $$header | \
	            $$compiler $$inline $(HEADER_WARNINGS) -Iinclude -fsyntax-only - || \
	            { echo "<$$header> fails alone with $$compiler $$inline" >&2; exit 1; }; \
	done; done; done

EXPORT_LIST := packaging/exports.txt
LIST_EXPORTS = nm -D --defined-only $(SHARED_LIB) | awk '{ print $$3 }' | LC_ALL=C sort

check-exports: $(SHARED_LIB) $(STATIC_LIB) ## the exported symbols are those in packaging/exports.txt
	@$(LIST_EXPORTS) | diff -u $(EXPORT_LIST) - || \
	    { echo "the exports changed. If that is meant, run 'make exports'" >&2; exit 1; }
	@! nm -g --defined-only $(STATIC_LIB) | awk 'NF == 3 { print $$3 }' | grep -v '^jt_' || \
	    { echo "these symbols of the static library lack the prefix jt_" >&2; exit 1; }

exports: $(SHARED_LIB)
	$(LIST_EXPORTS) >$(EXPORT_LIST)

# ---- Examples ----

HAVE_MICROHTTPD := $(call have_header,microhttpd.h)
EXAMPLES := $(filter-out $(if $(HAVE_MICROHTTPD),,examples/service.c),$(wildcard examples/*.c))
TIDY_SKIP += $(if $(HAVE_MICROHTTPD),,examples/service.c)

examples: $(EXAMPLES:%.c=$(BUILD)/%) ## the manual's programs, in build/examples

$(BUILD)/examples/%: $(BUILD)/obj/examples/%.o $(STATIC_LIB)
	$(SAY) LD $@
	@mkdir -p $(@D)
	$(Q)$(LINK) $^ $(EXAMPLE_LIBS_$*) $(JT_LIBS) -o $@

test-document: $(BUILD)/examples/first $(BUILD)/examples/config

check-docs: ## the programs in the docs are those in examples/, links lead somewhere, and the manual is short
	@tools/check-docs $(wildcard README.md CHANGELOG.md docs/*.md)

EXAMPLE_LIBS_service := -lmicrohttpd
$(BUILD)/obj/examples/service.o: | need-microhttpd
need-microhttpd: need-compiler
	@$(call need_header,microhttpd.h,libmicrohttpd-dev)

test-service: $(BUILD)/examples/service
	tests/release/service.py $< 4

soak-service: $(BUILD)/examples/service ## a minute of good and bad requests to the example service
	tests/release/service.py $< 30

test-last-release: $(SHARED_LIB) | need-microhttpd ## the examples of 1.1, rebuilt against this tree
	@CC='$(CC)' tests/release/last-release.sh $(BUILD)

# ---- Installing ----

test-install: ## install the last commit from a clone and from its packages, and use it
	+@CC='$(CC)' tests/release/install.sh
