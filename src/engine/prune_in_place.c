/* Dropping from a finished tape what a selection does not keep. */
#include "engine/picker.h"
#include "jtape/select.h"
#include "os/thread.h"
#include "tape/word.h"

/* The tape is the builder's own. Only its readers' view of it is const. */
static void *writable(const void *tape)
{
    return (void *)(uintptr_t)tape;
}

/* The word for the first `count` children of a container. */
JT_ALWAYS_INLINE uint64_t shortened(uint64_t word, size_t count, size_t step)
{
    const uint64_t tag = jt_tape_is_object(word) ? JT_TAPE_OBJECT : JT_TAPE_ARRAY;
    if (count == 0)
        return tag;
    const jt_tape_run first = jt_tape_run_from(word, 0, step);
    if (count < JT_TAPE_RUN && count <= first.count)
        return jt_container_word(tag, first.first, count);
    void *const record = writable(jt_tape_body(word));
    if (!jt_is_one_run(word))
        ((jt_tape_strand *)writable(jt_tape_strand_of(record, count - 1)))->end = count;
    *(size_t *)record = count; /* a run and a rope both start with it */
    return word;
}

/* Moves the members that stay to the front, and returns their number. */
static size_t gather_members(const jt_pick *pick, uint64_t word, const jt_tape_head *head)
{
    const size_t step = 2 * head->slot_words, count = jt_tape_count(word);
    size_t kept = 0;
    for (size_t i = 0; i < count;) {
        const jt_tape_run run = jt_tape_run_from(word, i, step);
        const uint64_t *const end = run.first + run.count * step;
        const jt_pick *found;
        for (const uint64_t *key = run.first;
             (key = jt_find_picked_key(pick, head->strings, key, end, step, &found)) < end;
             key += step) {
            uint64_t *const to = writable(jt_tape_child(word, kept++, step));
            for (size_t k = 0; k < step; k += 2)
                memmove(to + k, key + k, 2 * sizeof *to);
        }
        i += run.count;
    }
    return kept;
}

JT_ALWAYS_INLINE void drop_children(const jt_pick *pick, uint64_t *slot, const jt_tape_head *head)
{
    const size_t step = jt_child_words(*slot, head->slot_words);
    if (!pick->any && jt_tape_is_object(*slot))
        *slot = shortened(*slot, pick->name_count ? gather_members(pick, *slot, head) : 0, step);
    else if (!pick->any && jt_tape_count(*slot) > pick->length)
        *slot = shortened(*slot, pick->length, step);
}

/* From element `i` of an array up to the next that is wanted, whose index it returns. */
static size_t put_nulls(const jt_pick *pick, uint64_t array, size_t i, size_t slot_words)
{
    const jt_branch *wanted = pick->indices;
    for (size_t count = pick->index_count; count > 1; count -= count / 2)
        wanted += wanted[count / 2 - 1].key.len < i ? count / 2 : 0;
    const size_t end = jt_min(wanted->key.len, jt_tape_count(array));
    while (i < end) {
        const jt_tape_run run = jt_tape_run_from(array, i, slot_words);
        uint64_t *slot = writable(run.first);
        for (const size_t last = jt_min(end, i + run.count); i < last; i++, slot += slot_words) {
            slot[0] = JT_TAPE_NULL;
            if (slot_words == 2)
                slot[1] = jt_span_word(jt_span_range(slot[1]).offset, 0);
        }
    }
    return end;
}

/* Goes through a container from which drop_children has dropped what it could. */
JT_NOINLINE static void prune_children(const jt_pick *pick, uint64_t word, const jt_tape_head *head)
{
    struct pruning {
        const jt_pick *pick;
        uint64_t word;
        size_t next, index;
    } stack[JT_SELECTION_MAX_STEPS], *top = stack; /* a node at that depth keeps all */
    *top = (struct pruning){pick, word, 0, 0};
    const size_t slot_words = head->slot_words;
    for (;;) {
        if (top->next == jt_tape_count(top->word)) {
            if (top == stack)
                return;
            top--;
            continue;
        }
        const size_t step = jt_child_words(top->word, slot_words);
        uint64_t *const child = writable(jt_tape_child(top->word, top->next++, step));
        uint64_t *const slot = child + step - slot_words;
        const bool is_member = step != slot_words;
        if (is_member && !jt_tape_is_container(*slot))
            continue;
        pick = is_member ? jt_pick_of_key(top->pick, head->strings, *child)
                         : jt_pick_next_element(top->pick, &top->index);
        if (pick->kind == JT_PICK_NULL) {
            top->index = top->next = put_nulls(top->pick, top->word, top->next - 1, slot_words);
        } else if (pick->kind == JT_PICK_PART && jt_tape_is_container(*slot)) {
            drop_children(pick, slot, head);
            if (!pick->is_flat)
                *++top = (struct pruning){pick, *slot, 0, 0};
        }
    }
}

void jt_prune_in_place(const jt_pick *pick, uint64_t *slot, const jt_tape_head *head)
{
    if (pick->kind != JT_PICK_PART || !jt_tape_is_container(*slot))
        return;
    drop_children(pick, slot, head);
    if (!pick->is_flat)
        prune_children(pick, *slot, head);
}

/* ---- On threads ------------------------------------------------------------------------------ */

/* The least text whose pruning pays for starting threads. */
#ifdef JT_TINY
enum { PRUNED_ON_THREADS = 500 };
#else
enum { PRUNED_ON_THREADS = 4 << 20 };
#endif

/* The children of one container, of which each task takes `portion`. */
typedef struct shared_pruning {
    const jt_pick *pick;
    uint64_t word;
    const jt_tape_head *head;
    size_t portion;
} shared_pruning;

/* The slot of a child that stays, and its node. The container's node must have no indices. */
static uint64_t *slot_to_prune(const shared_pruning *s, size_t i, const jt_pick **pick)
{
    const size_t slot_words = s->head->slot_words, step = jt_child_words(s->word, slot_words);
    uint64_t *const child = writable(jt_tape_child(s->word, i, step));
    *pick = step == slot_words ? s->pick->any : jt_pick_of_key(s->pick, s->head->strings, *child);
    return child + step - slot_words;
}

static void prune_portion(void *context, size_t worker, size_t task)
{
    (void)worker;
    const shared_pruning *const s = context;
    const size_t end = jt_min((task + 1) * s->portion, jt_tape_count(s->word));
    for (size_t i = task * s->portion; i < end; i++) {
        const jt_pick *pick;
        uint64_t *const slot = slot_to_prune(s, i, &pick);
        jt_prune_in_place(pick, slot, s->head);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): no selection is deeper than JT_SELECTION_MAX_STEPS. */
void jt_prune_on_threads(const jt_pick *pick, uint64_t *slot, const jt_tape_head *head,
                         size_t bytes, size_t threads)
{
    enum { TASKS_A_THREAD = 8 };
    if (threads == 1 || bytes < PRUNED_ON_THREADS || pick->kind != JT_PICK_PART || pick->is_flat ||
        pick->index_count > 0 || !jt_tape_is_container(*slot)) {
        jt_prune_in_place(pick, slot, head);
        return;
    }
    drop_children(pick, slot, head);
    const size_t count = jt_tape_count(*slot);
    shared_pruning s = {pick, *slot, head, count / (TASKS_A_THREAD * threads) + 1};
    if (count >= threads) {
        jt_witness("pruning on threads");
        jt_run_tasks(threads, (count + s.portion - 1) / s.portion, prune_portion, &s);
        return;
    }
    /* Too few to share out. Each is taken to hold an equal part of the text. */
    for (size_t i = 0; i < count; i++) {
        uint64_t *const child = slot_to_prune(&s, i, &pick);
        jt_prune_on_threads(pick, child, head, bytes / count, threads);
    }
}
