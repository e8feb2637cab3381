/* Preparing a document, running a query, and its result. */
#include "search/search.h"

#include "base/error.h"

#define KNOWN_FLAGS (JT_FIND_FOLD_CASE | JT_FIND_KEYS | JT_FIND_VALUES)

struct jt_matches {
    const jt_doc *doc;
    jt_heap heap;
    jt_found_list list;
    bool capped;
};

static jt_status prepare_search(jt_search *search, jt_error *err)
{
    if (!jt_decoded_gather(&search->decoded, search->doc, &search->heap))
        return jt_error_set(err, search->heap.failure, NULL);
    jt_census_take(&search->census, search->text, search->len);
    const jt_str parts[JT_RESIDENT_PARTS] = {
        [JT_RESIDENT_TEXT] = {(const char *)search->text, search->len},
        [JT_RESIDENT_DECODED] = {(const char *)search->decoded.bytes, search->decoded.len}};
    if (!jt_resident_upload(&search->resident, parts, &search->settings, &search->heap))
        return jt_error_set(err, search->heap.failure, NULL);
    if (search->settings.gpu == JT_GPU_ON && !search->resident.plugin)
        return jt_error_set(err, JT_ERR_GPU, search->resident.report.reason);
    return jt_error_clear(err);
}

jt_search *jt_search_new(const jt_doc *doc, const jt_options *opt, jt_error *err)
{
    if (jt_spans_check(doc, err) != JT_OK)
        return NULL;
    if (doc->settings.flags & JT_ALLOW_JSON5) {
        jt_error_set(err, JT_ERR_ARGUMENT,
                     "JSON5 cannot be searched: write it as JSON (jtape fmt), and search that");
        return NULL;
    }
    jt_settings settings = doc->settings;
    jt_heap heap = jt_doc_heap_beside(doc);
    if (opt) {
        if (jt_settings_read(&settings, opt, err) != JT_OK)
            return NULL;
        jt_heap_init(&heap, settings.allocator, settings.max_memory);
    }
    jt_search *const search = jt_heap_allocate(&heap, sizeof *search);
    if (!search) {
        jt_heap_error(&heap, err);
        return NULL;
    }
    *search = (jt_search){.doc = doc,
                          .heap = heap,
                          .settings = settings,
                          .text = (const uint8_t *)doc->text.ptr,
                          .len = jt_slot_end(doc->root)};
    if (prepare_search(search, err) == JT_OK)
        return search;
    jt_search_free(search);
    return NULL;
}

void jt_search_free(jt_search *search)
{
    if (!search)
        return;
    jt_resident_release(&search->resident, &search->heap);
    jt_decoded_release(&search->decoded, &search->heap);
    jt_heap_release(&search->heap, search, sizeof *search);
}

jt_gpu_report jt_search_gpu_report(const jt_search *search)
{
    return search ? search->resident.report
                  : (jt_gpu_report){.path = JT_PATH_OFF, .reason = "there is no search"};
}

/* Returns false if the heap refuses. If the device fails, it is given up, and the list is void. */
static bool collect_by_gpu(jt_search *search, jt_query *query, jt_found_list *list)
{
    jt_resident *const resident = &search->resident;
    jt_resident_scan text = jt_resident_scan_start(resident, JT_RESIDENT_TEXT, &query->pattern);
    jt_resident_scan decoded =
        jt_resident_scan_start(resident, JT_RESIDENT_DECODED, &query->pattern);
    jt_query on_device = *query;
    on_device.text_sieve = (jt_sieve){jt_resident_sift, &text};
    on_device.decoded_sieve = (jt_sieve){jt_resident_sift, &decoded};
    const bool collected = jt_collect_all(&on_device, 1, list);
    if (resident->report.path != JT_PATH_GPU)
        jt_resident_release(resident, &search->heap);
    return collected;
}

static jt_status collect(jt_search *search, jt_query *query, jt_found_list *list, jt_error *err)
{
    if (search->resident.plugin && !collect_by_gpu(search, query, list))
        return jt_error_set(err, query->heap->failure, NULL);
    if (search->resident.plugin)
        return jt_error_clear(err);
    if (search->settings.gpu == JT_GPU_ON)
        return jt_error_set(err, JT_ERR_GPU, search->resident.report.reason);
    list->count = 0;
    query->text_sieve = (jt_sieve){jt_sift_of(search->settings.kernel), query->pattern.probes};
    query->decoded_sieve = query->text_sieve;
    if (!jt_collect_all(query, search->settings.threads, list))
        return jt_error_set(err, query->heap->failure, NULL);
    return jt_error_clear(err);
}

static jt_status run_query(jt_search *search, jt_str text, const jt_find_options *opt,
                           jt_matches *matches, jt_error *err)
{
    const uint32_t only = opt->flags & (JT_FIND_KEYS | JT_FIND_VALUES);
    const size_t cap = jt_clamp_size(opt->max_matches ? opt->max_matches : JT_DEFAULT_MAX_MATCHES);
    jt_query query = {.search = search,
                      .in_keys = only != JT_FIND_VALUES,
                      .in_values = only != JT_FIND_KEYS,
                      .wanted = cap + (cap < SIZE_MAX),
                      .heap = &matches->heap};
    if (!jt_pattern_init(&query.pattern, text, opt->flags & JT_FIND_FOLD_CASE, &search->census,
                         query.heap))
        return jt_error_set(err, query.heap->failure, NULL);
    const jt_status status = collect(search, &query, &matches->list, err);
    jt_pattern_release(&query.pattern, query.heap);
    matches->capped = matches->list.count > cap;
    matches->list.count -= matches->capped;
    return status;
}

jt_matches *jt_search_find(jt_search *search, const char *text, size_t len,
                           const jt_find_options *opt, jt_error *err)
{
    const jt_find_options own = opt ? *opt : (jt_find_options){0};
    const char *const fault =
        !search            ? "the search is NULL"
        : !text && len > 0 ? "the text to find is NULL"
        : own.flags & ~KNOWN_FLAGS
            ? "jt_find_options.flags has a flag that this version of jtape lacks"
            : NULL;
    if (fault) {
        jt_error_set(err, JT_ERR_ARGUMENT, fault);
        return NULL;
    }
    if (jt_spans_check(search->doc, err) != JT_OK)
        return NULL;
    jt_heap heap = jt_heap_beside(&search->heap);
    jt_matches *const matches = jt_heap_allocate(&heap, sizeof *matches);
    if (!matches) {
        jt_heap_error(&heap, err);
        return NULL;
    }
    *matches = (jt_matches){.doc = search->doc, .heap = heap};
    if (run_query(search, (jt_str){text, len}, &own, matches, err) == JT_OK)
        return matches;
    jt_matches_free(matches);
    return NULL;
}

size_t jt_matches_count(const jt_matches *matches)
{
    return matches ? matches->list.count : 0;
}

bool jt_matches_capped(const jt_matches *matches)
{
    return matches && matches->capped;
}

jt_status jt_matches_at(const jt_matches *matches, size_t i, jt_match *out)
{
    if (i >= jt_matches_count(matches))
        return JT_ERR_NOT_FOUND;
    if (matches->doc->edits)
        return JT_ERR_NO_SPANS;
    const jt_found found = matches->list.items[i];
    *out = (jt_match){jt_node_of(matches->doc, found.slot, found.is_key), (size_t)found.hit};
    return JT_OK;
}

void jt_matches_free(jt_matches *matches)
{
    if (!matches)
        return;
    jt_found_release(&matches->list, &matches->heap);
    jt_heap_release(&matches->heap, matches, sizeof *matches);
}
