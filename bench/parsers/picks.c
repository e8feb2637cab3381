#include "picks.h"

#include <jtape.h>
#include <stdlib.h>

#define PICK_COUNT 4

typedef struct census {
    size_t leaves; /* in all; 0 while they are being counted */
    size_t seen;
} census;

static bool is_chosen(const census *c, size_t leaf)
{
    for (size_t i = 0; c->leaves && i < PICK_COUNT; i++)
        if (leaf == c->leaves * (2 * i + 1) / (2 * PICK_COUNT))
            return true;
    return false;
}

static pick *new_step(pick *child)
{
    pick *const step = corpus_resize(NULL, sizeof *step);
    *step = (pick){.child = child};
    return step;
}

/* NULL if no chosen leaf lies in `v`. */
static pick *search(jt_value v, census *c)
{
    if (!jt_size(v))
        return is_chosen(c, c->seen++) ? new_step(NULL) : NULL;
    pick *first = NULL, **link = &first;
    for (size_t i = 0; i < jt_size(v); i++) {
        pick *const step = search(jt_at(v, i), c);
        if (!step)
            continue;
        const jt_str key = jt_key_at(v, i);
        if (key.ptr) {
            step->key = memcpy(corpus_resize(NULL, key.len + 1), key.ptr, key.len);
            step->key[key.len] = '\0';
            step->key_len = key.len;
        }
        step->index = i;
        *link = step;
        link = &step->next;
    }
    return first ? new_step(first) : NULL;
}

pick *picks_new(corpus_text text)
{
    jt_doc *const doc = jt_parse(text.data, text.len, NULL, NULL);
    census count = {0, 0};
    picks_free(search(jt_root(doc), &count));
    pick *const picks = search(jt_root(doc), &(census){count.seen, 0});
    jt_doc_free(doc);
    return picks;
}

void picks_free(pick *picks)
{
    while (picks) {
        pick *const next = picks->next;
        picks_free(picks->child);
        free(picks->key);
        free(picks);
        picks = next;
    }
}
