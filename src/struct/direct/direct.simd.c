/*
 * The direct route's loop, as threaded code. A guess names the step for the value after its gap,
 * the step names a handler, and each handler ends by trying the next guess. So a text in
 * the expected order is read with one comparison and one jump for each member.
 *
 * A handler takes only a whole token in its usual form. Anything else, such as a null or a fault,
 * goes to `any` with `p` unmoved, and a null with the member untouched. Otherwise a member may be
 * stored before its value is known to be good: the journal has what it held.
 */
#include "struct/direct/keys.h"

/*
 * Jumps to the step's handler. A field that was seen before is declined, since of equal keys only
 * the last may be stored, and the first has been. Each use has its own copy of the jump, for the
 * branch predictor; the asm keeps gcc from merging them.
 */
#define TAKE_STEP()                                                                                \
    do {                                                                                           \
        if (jt_unlikely(seen & step->bit))                                                         \
            return NULL;                                                                           \
        seen |= step->bit;                                                                         \
        const void *handler = handlers[step->handler];                                             \
        __asm__ volatile("" : "+r"(handler) : "i"(__LINE__));                                      \
        goto *handler;                                                                             \
    } while (0)

/* Tries a guess at the text from `p`, and takes its step if it is right. */
#define FOLLOW(next)                                                                               \
    do {                                                                                           \
        guess = (next);                                                                            \
        if (jt_unlikely(!starts_with_label(p, &guess->gap)))                                       \
            goto missed;                                                                           \
        p += guess->gap.len;                                                                       \
        step = guess->step;                                                                        \
        guess->hits++;                                                                             \
        TAKE_STEP();                                                                               \
    } while (0)

/* Ends a handler. `end` is the byte after its value, or NULL to leave that to `any`. */
#define END_VALUE(end)                                                                             \
    do {                                                                                           \
        uint8_t *const after = (end);                                                              \
        if (jt_unlikely(!after))                                                                   \
            goto any;                                                                              \
        p = after;                                                                                 \
        FOLLOW(guess_at(d, step->next));                                                           \
    } while (0)

/* An integer of up to sixteen digits, in range. */
static DIRECT_INLINE uint8_t *store_usual_integer(const direct *d, const jt_plan_step *step,
                                                  uint8_t *start, char *base, size_t size,
                                                  bool is_signed)
{
    const size_t negative = is_signed ? jt_digits.is_minus[*start] : 0;
    const size_t count = lowest_bit(others_from(&d->lex, start, negative));
    uint8_t *const end = start + negative + count;
    if (jt_unlikely(count - 1 >= jt_digits.most_digits[start[negative]]) ||
        jt_unlikely(count > 16) || jt_unlikely(jt_digits.in_number[*end]))
        return NULL;
    const uint64_t value = (integer_before(end, count) ^ (0 - (uint64_t)negative)) + negative;
    jt_integer_store(base + step->offset, size, value);
    return jt_likely(value - step->min <= step->span) ? end : NULL;
}

static DIRECT_INLINE uint8_t *store_usual_double(const direct *d, uint8_t *p, char *member)
{
    uint64_t word;
    if (jt_likely(p = read_usual_number(&d->lex, p, &word)))
        memcpy(member, &(double){double_of_word(word)}, sizeof(double));
    return p;
}

static DIRECT_INLINE uint8_t *store_known_name(direct *d, const jt_plan_step *step, uint8_t *p,
                                               char *member)
{
    jt_str name;
    p = read_string(&d->lex, p, false, &name);
    const size_t found = p ? jt_names_find(step->by.names, name) : 0;
    jt_integer_store(member, step->size, found - 1);
    return jt_likely(found) ? p : NULL;
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic" /* labels as values */

/* Reads the root's value at `p`, and returns its end. */
/* NOLINTNEXTLINE(readability-function-size,readability-function-cognitive-complexity) */
JT_NOINLINE static uint8_t *read_root(direct *d, uint8_t *p)
{
    static const void *const handlers[] = {[JT_HANDLER_ANY] = &&any,
                                           [JT_HANDLER_FLAG] = &&flag,
                                           [JT_HANDLER_STR] = &&str,
                                           [JT_HANDLER_CHARS] = &&chars,
                                           [JT_HANDLER_ENUM] = &&name,
                                           [JT_HANDLER_UINT32] = &&uint32,
                                           [JT_HANDLER_UINT64] = &&uint64,
                                           [JT_HANDLER_INT32] = &&int32,
                                           [JT_HANDLER_INT64] = &&int64,
                                           [JT_HANDLER_SMALL_INTEGER] = &&small_integer,
                                           [JT_HANDLER_DOUBLE] = &&real,
                                           [JT_HANDLER_BOOL] = &&truth,
                                           [JT_HANDLER_STRUCT] = &&fields,
                                           [JT_HANDLER_ITEMS] = &&items,
                                           [JT_HANDLER_AFTER_ITEM] = &&after_item,
                                           [JT_HANDLER_AFTER_BRACE] = &&after_brace,
                                           [JT_HANDLER_AFTER_ROOT] = &&after_root};
    const jt_plan_step *step = &d->job->codec->plan.root;
    char *base = d->job->out;
    direct_frame *top = d->top; /* kept equal to it */
    uint64_t seen = 0; /* top->seen[0], which is stored only while another frame is open inside */
    jt_guess *guess;
    goto *handlers[step->handler];

    /* ---- Scalars ---- */

flag:
    base[step->flag_offset] = JT_PRESENT;
    goto *handlers[step->value_handler];
str:
    END_VALUE(store_str(d, p, base + step->offset));
chars:
    END_VALUE(store_chars(d, step, p, base + step->offset));
name:
    if (jt_unlikely(*p != '"'))
        goto any;
    END_VALUE(store_known_name(d, step, p, base + step->offset));
uint32:
    END_VALUE(store_usual_integer(d, step, p, base, 4, false));
uint64:
    END_VALUE(store_usual_integer(d, step, p, base, 8, false));
int32:
    END_VALUE(store_usual_integer(d, step, p, base, 4, true));
int64:
    END_VALUE(store_usual_integer(d, step, p, base, 8, true));
small_integer:
    END_VALUE(store_usual_integer(d, step, p, base, step->size == 1 ? 1 : 2, true));
real:
    END_VALUE(store_usual_double(d, p, base + step->offset));
truth:
    END_VALUE(store_bool(p, base + step->offset));

any:
    if (*p == ' ') { /* a gap may match only the start of the text's */
        p = past_space(p);
        goto *handlers[step->value_handler];
    }
    top->guess = guess_at(d, step->next);
    if (jt_unlikely(d->lex.is_not_utf8 || !(p = store_any(d, step, p, base))))
        return NULL;
    if (d->top == top)
        FOLLOW(top->guess);
    top->seen[0] = seen;
    top = d->top;
    if (!top->layout)
        goto first_item;
    base = top->base;
    seen = 0;
    FOLLOW(guess_at(d, top->layout->first));

    /* ---- Arrays, lists and maps ---- */

items:
    if (jt_unlikely(*p != (step->form == JT_FORM_MAP_ ? '{' : '[')))
        goto any;
    top->guess = guess_at(d, step->next);
    top->seen[0] = seen;
    if (jt_unlikely(!(top = open_items(d, top, step, base))))
        return NULL;
first_item:
    p = past_space(p + 1);
    if ((*p | 0x20) == '}')
        goto last_item;
    goto item;
after_item:
    if (*p != ',' && *(p = past_space(p)) != ',')
        goto last_item;
    p = past_space(p + 1);
item:
    if (jt_unlikely(top->count == top->capacity) && !grow_items(d, top))
        return NULL;
    step = top->step;
    base = top->items + top->count++ * step->size;
    if (jt_unlikely(step->form == JT_FORM_MAP_) &&
        (!(p = store_str(d, p, base + step->field->pointer_.name_offset_)) || !(p = past_colon(p))))
        return NULL;
    step = step->by.element;
    goto *handlers[step->handler];
last_item:
    if (jt_unlikely(*p++ != (top->step->form == JT_FORM_MAP_ ? '}' : ']') || !finish_items(d, top)))
        return NULL;
    d->top = --top;
    base = top->base;
    seen = top->seen[0];
    FOLLOW(top->guess);

    /* ---- Objects for structs ---- */

fields:
    if (jt_unlikely(*p != '{'))
        goto any;
    top->guess = guess_at(d, step->next);
    top->seen[0] = seen;
    if (jt_unlikely(!(top = open_fields(d, top, step->by.layout, base += step->offset))))
        return NULL;
    seen = 0;
    FOLLOW(guess_at(d, step->by.layout->first));
after_brace:
    if (jt_unlikely(top->layout->required[0] & ~seen))
        return NULL;
    if (top->layout->needs_finish && (top->seen[0] = seen, !finish_fields(d, top)))
        return NULL;
    d->key_count = top->outer_keys;
    if (top[-1].guess == guess_at(d, JT_GUESS_AFTER_ITEM)) {
        /* The next struct of an array or a list takes over this one's frame. */
        step = top[-1].step;
        uint8_t *const next = *p == ',' ? past_space(p + 1) : p;
        if (next != p && *next == '{' &&
            jt_likely(step->repeats_struct && top[-1].count != top[-1].capacity)) {
            top[-1].count++;
            top->base = base += step->size;
            top->layout = step->by.element->by.layout;
            seen = 0;
            p = next;
            FOLLOW(guess_at(d, top->layout->first));
        }
        d->top = --top;
        goto after_item;
    }
    d->top = --top;
    base = top->base;
    seen = top->seen[0];
    FOLLOW(top->guess);

after_root:
    return p;

    /* ---- After a wrong guess: finds the next member, or the closing brace ---- */

missed : {
    const jt_layout *const layout = top->layout;
    const uint8_t *const gap = p;
    if (guess->opens) {
        if (jt_unlikely(*(p = past_space(p + 1)) == '}'))
            goto brace;
    } else if (*p == ',' || *(p = past_space(p)) == ',') {
        p = past_space(p + 1);
    } else {
    brace:
        if (jt_unlikely(*p++ != '}'))
            return NULL;
        if (jt_unlikely(--guess->misses_left == 0))
            review_guess(guess, gap, p, &d->job->codec->plan.after_brace);
        goto after_brace;
    }
    const size_t shortcut = jt_shortcut_of(p, layout->shortcut_factor);
    step = layout->shortcuts[shortcut];
    if (starts_with_label(p, &step->key)) {
        p = past_space(p + step->key.len);
    } else {
        uint8_t *const key = p;
        const jt_plan_step *found = NULL;
        if (!(layout->needs_lookup >> shortcut & 1) && !d->rejects_duplicates)
            p = skip_unknown_members(d, layout, key);
        if (p == key)
            p = look_up_key(d, key, &found);
        if (jt_unlikely(!p))
            return NULL;
        /* A guess must lead to a step of its own layout, and a union may have changed that. */
        if (!found)
            FOLLOW(guess->opens || top->layout != layout ? guess_at(d, top->layout->after_unknown)
                                                         : guess);
        step = found;
        if (top->layout != layout)
            TAKE_STEP();
    }
    if (jt_unlikely(--guess->misses_left == 0))
        review_guess(guess, gap, p, step);
    TAKE_STEP();
}
}

#pragma GCC diagnostic pop

bool JT_SIMD_NAME(jt_direct)(jt_direct_job *job)
{
    jt_doc *const doc = job->doc;
    const jt_str text = doc->text;
    const uint32_t flags = doc->settings.flags;
    const jt_range saved = job->codec->plan.saved;
    direct d; /* too large to clear */
    if (!text.len || !start_lexer(&d.lex, jt_doc_arena(doc), text))
        return false;
    doc->head.strings = doc->text.ptr = (const char *)d.lex.copy;
    d.guesses = (char *)job->guesses;
    d.job = job;
    /* Twice as much, since a list that doubles leaves its old room behind. */
    d.allowance = 2 * jt_unchecked_allowance(text.len);
    d.max_depth = doc->settings.max_depth;
    d.ends_strings = flags & JT_COPY_INPUT;
    d.rejects_duplicates = flags & JT_REJECT_DUPLICATES;
    d.stack = NULL;
    d.stack_room = d.key_count = 0;
    d.top = d.frames;
    d.top->base = job->out;
    d.deepest = d.frames + jt_min(d.max_depth, DIRECT_DEPTH);
    if (!save_for_undo(&d, job->out + saved.offset, saved.len))
        return false;
    uint8_t *const p = read_root(&d, past_space(d.lex.copy + jt_bom_length(d.lex.copy, text.len)));
    return p && past_space(p) == d.lex.copy + text.len;
}
