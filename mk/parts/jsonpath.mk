# JSONPath: the table of Unicode categories, and what its tests need.

UNICODE_CATEGORIES ?= /usr/share/unicode/extracted/DerivedGeneralCategory.txt
CATEGORY_TABLE := src/base/categories.c

CI_PACKAGES += python3 unicode-data
CI_GOALS += check-categories

.PHONY: categories check-categories
categories:
	tools/make-categories $(UNICODE_CATEGORIES) >$(CATEGORY_TABLE).new
	mv $(CATEGORY_TABLE).new $(CATEGORY_TABLE)

check-categories:
	@version=$$(sed -n '1s/.* Unicode \([0-9.]*\):.*/\1/p' $(CATEGORY_TABLE)); \
	if head -1 $(UNICODE_CATEGORIES) | grep -qvF -e "-$$version.txt"; then \
	    echo "skipped: $(CATEGORY_TABLE), since this system has another version of Unicode"; \
	else tools/make-categories $(UNICODE_CATEGORIES) | cmp - $(CATEGORY_TABLE) || \
	    { echo "$(CATEGORY_TABLE) is out of date: run 'make categories'" >&2; exit 1; }; fi

# The fuzz targets share the tests' models.
$(BUILD)/fuzz/jsonpath: $(call objects,tests/jsonpath/query_model.c tests/jsonpath/selection.c)
$(BUILD)/fuzz/regexp: $(call objects,tests/jsonpath/regexp_model.c)
FUZZ_ARGS_jsonpath := -dict=fuzz/jsonpath.dict
FUZZ_ARGS_regexp := -dict=fuzz/jsonpath.dict

$(BUILD)/tests/jsonpath: $(call objects,tests/cli/expect.c)
test-jsonpath: $(COMMAND) $(BUILD)/examples/query

$(eval $(call bench_program,query))
BENCH_GOALS += bench-query
bench-query: $(COMMAND) ## the command on records, from one thread to all, and beside DuckDB and jq if they are in the PATH
test-benchmarks: $(COMMAND)
