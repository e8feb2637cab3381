/*
 * The query runs to its end before any edit, since an edit would end it. A node is then known by
 * its offset in the text, which also tells which containers lead to it.
 */
#include <stdlib.h>

#include "jtape/edit.h"
#include "programs/jtape/in_place/in_place.h"

static jt_cli_reformat_choices choices = {.style = JT_CLI_STYLE_INIT};

static const jt_cli_option options[] = {
    JT_CLI_INDENT_OPTIONS(choices.style, "0, and with -i as the file is"),
    JT_CLI_REFORMAT_OPTIONS(choices),
    {0},
};

typedef struct deletion {
    const jt_cli *cli;
    const jt_cli_query *query;
} deletion;

typedef struct deleter {
    jt_cli_cursor *cursor;
    jt_cli_text selected;   /* the offsets of the nodes, as size_t */
    jt_cli_text containers; /* those with a node inside that are still to be visited, as jt_value */
    jt_cli_text to_remove;  /* indices in one container, falling, as size_t */
} deleter;

static jt_range span_of(jt_value v)
{
    jt_range span = {0, 0};
    jt_span(v, &span);
    return span;
}

static int select_node(void *context, jt_value node)
{
    const size_t offset = span_of(node).offset;
    jt_cli_text_add(&((deleter *)context)->selected, (const char *)&offset, sizeof offset);
    return JT_CLI_OK;
}

static int compare_offsets(const void *a, const void *b)
{
    const size_t x = *(const size_t *)a, y = *(const size_t *)b;
    return (x > y) - (x < y);
}

typedef enum selection { UNTOUCHED, HOLDS_A_NODE, IS_A_NODE } selection;

static selection selection_of(const deleter *d, jt_value v)
{
    const size_t *const offsets = (const void *)d->selected.buffer.bytes;
    const size_t count = d->selected.buffer.len / sizeof *offsets;
    const jt_range span = span_of(v);
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (offsets[middle] < span.offset)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == count || offsets[low] >= span.offset + span.len)
        return UNTOUCHED;
    return offsets[low] == span.offset ? IS_A_NODE : HOLDS_A_NODE;
}

/*
 * A member also goes if a later one with its key hides it and is edited, as in an edit by pointer.
 * Otherwise what was deleted would live on there.
 */
static jt_status delete_in(deleter *d, jt_doc *doc, jt_value container)
{
    enum { FEW_MEMBERS = 32 };
    jt_error err;
    jt_index *index = NULL;
    const bool is_object = jt_type_of(container) == JT_OBJECT;
    if (is_object && jt_size(container) > FEW_MEMBERS && !(index = jt_index_new(container, &err)))
        return err.status;
    d->to_remove.buffer.len = 0;
    bool may_be_hidden = false;
    for (size_t i = jt_size(container); i-- > 0;) {
        const jt_value child = jt_at(container, i);
        selection own = selection_of(d, child);
        if (may_be_hidden) {
            const jt_str key = jt_key_at(container, i);
            const jt_value last = index ? jt_index_getn(index, key.ptr, key.len)
                                        : jt_getn(container, key.ptr, key.len);
            if (span_of(last).offset != span_of(child).offset && selection_of(d, last) != UNTOUCHED)
                own = IS_A_NODE;
        }
        may_be_hidden |= is_object && own != UNTOUCHED;
        if (own == IS_A_NODE)
            jt_cli_text_add(&d->to_remove, (const char *)&i, sizeof i);
        else if (own == HOLDS_A_NODE)
            jt_cli_text_add(&d->containers, (const char *)&child, sizeof child);
    }
    jt_index_free(index);
    const size_t *const to_remove = (const void *)d->to_remove.buffer.bytes;
    for (size_t i = 0; i < d->to_remove.buffer.len / sizeof *to_remove; i++)
        jt_remove_at(doc, container, to_remove[i]);
    return jt_edit_status(doc, NULL);
}

static int delete_nodes(void *context, const jt_cli_item *item, uint64_t *max_size)
{
    deleter *const d = context;
    jt_buffer *const selected = &d->selected.buffer, *const waiting = &d->containers.buffer;
    *max_size = 0;
    selected->len = waiting->len = 0;
    const int found = jt_cli_query_each(d->cursor, item, select_node, d);
    if (found != JT_CLI_OK || (selected->len == 0 && !d->selected.lacks_memory))
        return found;
    if (selected->len > sizeof(size_t))
        qsort(selected->bytes, selected->len / sizeof(size_t), sizeof(size_t), compare_offsets);
    if (selection_of(d, item->root) == IS_A_NODE)
        return jt_cli_tell(item->source.sink,
                           "%s: the root cannot be deleted: --where leaves out whole records",
                           item->source.name);
    jt_status status = delete_in(d, item->doc, item->root);
    while (status == JT_OK && waiting->len > 0) {
        jt_value container;
        memcpy(&container, waiting->bytes + (waiting->len -= sizeof container), sizeof container);
        status = delete_in(d, item->doc, container);
    }
    if (d->selected.lacks_memory || d->containers.lacks_memory || d->to_remove.lacks_memory)
        status = JT_ERR_NO_MEMORY;
    return status == JT_OK ? JT_CLI_OK
                           : jt_cli_tell(item->source.sink, "%s%s: %s", item->source.name,
                                         jt_cli_place_of(item).text, jt_status_name(status));
}

static void *open_deleter(void *context)
{
    const deletion *const all = context;
    deleter *const d = calloc(1, sizeof *d);
    if (d && (d->cursor = jt_cli_cursors_new(all->cli, all->query, 1)))
        return d;
    free(d);
    return NULL;
}

static void close_deleter(void *context)
{
    deleter *const d = context;
    jt_cli_cursors_free(d->cursor, 1);
    jt_cli_text_release(&d->selected);
    jt_cli_text_release(&d->containers);
    jt_cli_text_release(&d->to_remove);
    free(d);
}

static int run(jt_cli *cli)
{
    jt_write_options opt;
    if (!jt_cli_apply_style(&choices.style, 0, cli, &opt))
        return JT_CLI_TROUBLE;
    jt_cli_query *const query = jt_cli_queries_new(cli, cli->operands, 1, false);
    if (!query)
        return JT_CLI_TROUBLE;
    cli->operands++;
    cli->operand_count--;
    deletion all = {cli, query};
    choices.change = delete_nodes;
    choices.change_context = &all;
    choices.open_change = open_deleter;
    choices.close_change = close_deleter;
    const int status = jt_cli_reformat(cli, &choices, &opt);
    choices.change_context = NULL;
    jt_cli_queries_free(query, 1);
    return status;
}

const jt_cli_command jt_cli_command_delete = {
    .name = "delete",
    .operands = "PATH [FILE...]",
    .summary = "remove what a JSONPath query selects",
    .help = "PATH is a JSONPath query (RFC 9535), such as '$..password'. Each document or\n"
            "record is printed without what it selects, and one that has none as it is.\n"
            "\n" JT_CLI_KEEPS_TEXT_HELP,
    .min_operands = 1,
    .max_operands = JT_CLI_ANY_NUMBER,
    .common = JT_CLI_PARSES | JT_CLI_STREAMS,
    .parse_flags = JT_KEEP_SPANS,
    .options = options,
    .run = run,
};
