# JSONPath: the table of Unicode categories, and what its tests need.

UNICODE_CATEGORIES ?= /usr/share/unicode/extracted/DerivedGeneralCategory.txt
CATEGORY_TABLES := categories json5_classes

CI_PACKAGES += python3 unicode-data
CI_GOALS += check-categories

.PHONY: categories check-categories
categories:
	for table in $(CATEGORY_TABLES); do \
	    tools/make-categories $$table $(UNICODE_CATEGORIES) >src/base/$$table.new && \
	    mv src/base/$$table.new src/base/$$table.c || exit; done

check-categories:
	@version=$$(sed -n '1s/.* Unicode \([0-9.]*\):.*/\1/p' src/base/categories.c); \
	if head -1 $(UNICODE_CATEGORIES) | grep -qvF -e "-$$version.txt"; then \
	    echo "skipped: the tables of categories, since this system has another version of Unicode"; \
	else for table in $(CATEGORY_TABLES); do \
	    tools/make-categories $$table $(UNICODE_CATEGORIES) | cmp - src/base/$$table.c || \
	    { echo "src/base/$$table.c is out of date: run 'make categories'" >&2; exit 1; }; done; fi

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
