#include "jsonpath/selection.h"

#include <string.h>

#include "support/must.h"

void selection_add(selection *s, jt_value value, text place)
{
    if ((s->count & (s->count - 1)) == 0) {
        s->nodes = realloc(s->nodes, (2 * s->count + 1) * sizeof *s->nodes);
        MUST(s->nodes);
    }
    s->nodes[s->count++] = (selected){value, place};
}

void selection_free(selection *s)
{
    for (size_t i = 0; i < s->count; i++)
        text_free(&s->nodes[i].place);
    free(s->nodes);
    *s = (selection){0};
}

/* In a block that just fits, so that a stray write is caught. */
static text place_of(const jt_nodes *nodes)
{
    text place = {0};
    MUST(jt_nodes_place(nodes, NULL, 0, &place.len) == JT_ERR_RANGE);
    place.bytes = malloc(place.capacity = place.len + 1);
    MUST(place.bytes);
    MUST(jt_nodes_place(nodes, place.bytes, place.len, NULL) == JT_ERR_RANGE && !place.bytes[0]);
    MUST(jt_nodes_place(nodes, place.bytes, place.capacity, NULL) == JT_OK);
    MUST(strlen(place.bytes) == place.len);
    return place;
}

jt_status select_all(jt_nodes *nodes, jt_value root, selection *s)
{
    jt_nodes_start(nodes, root);
    jt_value node;
    jt_error err;
    jt_status status;
    while ((status = jt_nodes_next(nodes, &node, &err)) == JT_OK)
        selection_add(s, node, place_of(nodes));
    MUST(err.status == status && err.message && jt_type_of(node) == JT_MISSING);
    MUST(jt_nodes_next(nodes, &node, NULL) == status);
    MUST(jt_nodes_place(nodes, NULL, 0, NULL) == JT_ERR_ARGUMENT);
    return status;
}

bool selections_are_same(const selection *a, const selection *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = a->nodes[i].value.slot_ == b->nodes[i].value.slot_ &&
               strcmp(a->nodes[i].place.bytes, b->nodes[i].place.bytes) == 0;
    return same;
}
