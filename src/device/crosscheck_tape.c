/* The device's segment against the CPU's. No address from the device is followed unchecked. */
#include "device/offload.h"
#include "document/doc.h"
#include "tape/word.h"

/* The device declines what is deeper. */
#define MOST_COMPARED_DEPTH 64

/* A word of the CPU's, and the device's for the same value. */
typedef struct word_pair {
    uint64_t expected, found;
} word_pair;

static bool lies_in_slab(const jt_tape_slab *slab, const void *bytes, size_t size)
{
    const size_t offset = (uintptr_t)bytes - (uintptr_t)slab->bytes;
    return offset % sizeof(uint64_t) == 0 && offset <= slab->size && size <= slab->size - offset;
}

static bool same_string_record(const jt_tape_slab *slab, word_pair words)
{
    const jt_str *const expected = jt_tape_record(words.expected);
    const jt_str *const found = jt_tape_record(words.found);
    if (!lies_in_slab(slab, found, sizeof *found) || found->len != expected->len)
        return false;
    /* Either both lie in the text, or both are decoded, and end in a NUL. */
    return found->ptr == expected->ptr || (lies_in_slab(slab, found->ptr, found->len + 1) &&
                                           memcmp(found->ptr, expected->ptr, found->len + 1) == 0);
}

/* True if they have as many children, and those of the device's can be read. */
static bool same_container_head(const jt_tape_slab *slab, word_pair words)
{
    if (!jt_tape_is_container(words.found) || !jt_is_one_run(words.found) ||
        jt_tape_is_object(words.found) != jt_tape_is_object(words.expected) ||
        (!jt_is_short_container(words.found) &&
         !lies_in_slab(slab, jt_tape_body(words.found), sizeof(jt_tape_run))))
        return false;
    const size_t count = jt_tape_count(words.expected), step = jt_child_words(words.expected, 1);
    return jt_tape_count(words.found) == count &&
           (count == 0 || lies_in_slab(slab, jt_tape_child(words.found, 0, step),
                                       count * step * sizeof(uint64_t)));
}

static bool same_word(const jt_tape_slab *slab, word_pair words)
{
    if (jt_tape_is_container(words.expected))
        return same_container_head(slab, words);
    const uint64_t tag = jt_record_tag(words.expected);
    if (jt_record_tag(words.found) != tag)
        return false;
    if (tag == JT_TAPE_STRING_RECORD)
        return same_string_record(slab, words);
    if (jt_is_wide_integer(words.expected))
        return lies_in_slab(slab, jt_tape_record(words.found), sizeof(uint64_t)) &&
               jt_load64(jt_tape_record(words.found)) == jt_load64(jt_tape_record(words.expected));
    return words.found == words.expected || jt_is_big_number(words.expected); /* the CPU's work */
}

/* For two containers of one kind and count. */
static bool same_children(const jt_tape_slab *slab, word_pair containers)
{
    struct {
        word_pair containers;
        size_t next; /* counts keys and values alike */
    } levels[MOST_COMPARED_DEPTH + 1] = {{containers, 0}};
    for (size_t depth = 1; depth > 0;) {
        const word_pair open = levels[depth - 1].containers;
        const size_t step = jt_child_words(open.expected, 1), i = levels[depth - 1].next++;
        if (i == jt_tape_count(open.expected) * step) {
            depth--;
            continue;
        }
        const word_pair words = {jt_tape_child(open.expected, i / step, step)[i % step],
                                 jt_tape_child(open.found, i / step, step)[i % step]};
        if (!same_word(slab, words) || depth == JT_COUNT_OF(levels))
            return false;
        if (jt_tape_is_container(words.expected)) {
            levels[depth].containers = words;
            levels[depth++].next = 0;
        }
    }
    return true;
}

static bool same_edges(const jt_tape_slab *slab, const jt_edge *expected, const jt_edge *found)
{
    for (const jt_edge *edge = expected; edge; edge = edge->next) {
        if (edge->slot)
            *edge->slot = JT_TAPE_NULL; /* as the device leaves it for the join */
    }
    for (; expected && found; expected = expected->next, found = found->next) {
        const word_pair children = {expected->children, found->children};
        if (found->kind != expected->kind || !found->slot != !expected->slot ||
            found->nesting < expected->nesting ||
            jt_tape_is_object(children.found) != jt_tape_is_object(children.expected) ||
            jt_tape_count(children.found) != jt_tape_count(children.expected) ||
            !same_children(slab, children))
            return false;
    }
    return !expected && !found;
}

static jt_producer start_producer(jt_doc *doc, jt_text_range range)
{
    doc->text = (jt_str){(const char *)range.text, range.end};
    jt_doc_start_tape(doc);
    return (jt_producer){.kernel = doc->settings.kernel, .builder = &doc->builder};
}

static jt_crosscheck_result compare_segments(const jt_plugin *plugin, jt_text_range range,
                                             jt_doc *on_cpu, jt_doc *on_device)
{
    const jt_producer cpu = start_producer(on_cpu, range),
                      device = start_producer(on_device, range);
    jt_segment expected, found;
    jt_device_producer p;
    if (!jt_device_producer_open(&p, plugin, &device, range))
        return JT_CHECK_NOT_RUN;
    jt_device_producer_send(&p, range, &p);
    const bool is_json = jt_produce(&cpu, range, &expected);
    jt_device_producer_collect(&p, true, &found);
    jt_device_producer_close(&p);

    if (p.lost || cpu.builder->out_of_memory || device.builder->out_of_memory)
        return JT_CHECK_NOT_RUN;
    if (found.state != JT_SEGMENT_PARSED)
        return is_json ? JT_CHECK_DECLINED : JT_CHECK_SAME_FAULT;
    const word_pair roots = {cpu.builder->root[0], device.builder->root[0]};
    const bool same = is_json && same_edges(p.slab, expected.edges, found.edges) &&
                      same_word(p.slab, roots) &&
                      (!jt_tape_is_container(roots.expected) || same_children(p.slab, roots));
    return same ? JT_CHECK_SAME_TAPE : JT_CHECK_DIFFERENT;
}

jt_crosscheck_result jt_crosscheck_tape(const jt_plugin *plugin, jt_text_range range)
{
    jt_options opt = JT_OPTIONS_INIT;
    opt.kernel = jt_kernel_name(0);
    jt_doc *const on_cpu = jt_doc_new(&opt, NULL), *const on_device = jt_doc_new(&opt, NULL);
    const jt_crosscheck_result result = on_cpu && on_device && on_cpu->settings.kernel->parse
                                            ? compare_segments(plugin, range, on_cpu, on_device)
                                            : JT_CHECK_NOT_RUN;
    jt_doc_free(on_device);
    jt_doc_free(on_cpu);
    return result;
}
