/* Compiling a codec's tables into the plan that the direct route (direct/) follows. */
#include "struct/plan.h"

#include "struct/memory.h"

/* Most lists fit their first room. It stays small, because a text may have a great many lists. */
enum { FIRST_ITEMS_BYTES = 768, MOST_FIRST_ITEMS = 16 };

typedef struct planner {
    jt_plan *plan;
    jt_tables *tables;
    jt_layout **end; /* of the list of all layouts, in the order that they were met */
} planner;

static size_t reserve_guess(planner *p)
{
    return p->plan->guess_count++ * sizeof(jt_guess);
}

/* An empty layout at the end of the list, which jt_plan_compile will fill in. */
static jt_layout *new_layout(planner *p, const jt_table *table)
{
    jt_layout *const layout = jt_arena_zeros(p->tables->arena, 1, sizeof *layout);
    if (!layout)
        return NULL;
    layout->table = table;
    layout->is_whole = jt_table_is_whole_value(table->fields);
    layout->journals = table->struct_size > JT_SAVED_WHOLE;
    *p->end = layout;
    p->end = &layout->next;
    return layout;
}

/* ---- Steps ----------------------------------------------------------------------------------- */

static bool plan_enum(planner *p, jt_plan_step *step, const jt_storage *s)
{
    jt_names *const names = jt_arena_allocate(p->tables->arena, sizeof *names);
    if (!names || !jt_names_start(names, p->tables->arena, jt_enum_length(s)))
        return false;
    step->by.names = names;
    for (size_t value = 0; value < jt_enum_length(s); value++) {
        if (jt_enum_name(s, value) && !jt_names_add(names, value, jt_enum_name(s, value))) {
            p->tables->fault = JT_FAULTY("an enum has one name for two values");
            return false;
        }
    }
    return true;
}

static void set_step_bounds(jt_plan_step *step, jt_bounds bounds)
{
    step->min = bounds.min.bits;
    step->span = bounds.max.bits - bounds.min.bits;
}

static jt_handler handler_for(const jt_storage *s)
{
    switch (s->kind_) {
    case JT_KIND_SIGNED_:
        return s->size_ == 8   ? JT_HANDLER_INT64
               : s->size_ == 4 ? JT_HANDLER_INT32
                               : JT_HANDLER_SMALL_INTEGER;
    case JT_KIND_UNSIGNED_:
        return s->size_ == 8   ? JT_HANDLER_UINT64
               : s->size_ == 4 ? JT_HANDLER_UINT32
                               : JT_HANDLER_SMALL_INTEGER;
    case JT_KIND_DOUBLE_:
    case JT_KIND_PROTO_DOUBLE_:
        return s->has_range_ ? JT_HANDLER_ANY : JT_HANDLER_DOUBLE;
    case JT_KIND_STR_:
        return s->has_range_ ? JT_HANDLER_ANY : JT_HANDLER_STR;
    case JT_KIND_CHARS_:
        return s->has_range_ ? JT_HANDLER_ANY : JT_HANDLER_CHARS;
    case JT_KIND_BOOL_:
        return JT_HANDLER_BOOL;
    case JT_KIND_ENUM_:
        return JT_HANDLER_ENUM;
    case JT_KIND_STRUCT_:
        return jt_table_is_whole_value(s->table_) ? JT_HANDLER_ANY : JT_HANDLER_STRUCT;
    default:
        return JT_HANDLER_ANY;
    }
}

/* For one value of a field. `journals` tells whether it must save its member first. */
static bool plan_element(planner *p, jt_plan_step *step, const jt_field *field, bool journals)
{
    const jt_storage *const s = &field->value_;
    step->field = field;
    step->handler = step->value_handler =
        (uint8_t)(journals || field->form_ == JT_FORM_UNION_ ? JT_HANDLER_ANY : handler_for(s));
    step->offset = s->offset_;
    step->size = s->size_;
    /* Of a large struct or char array, only what is overwritten is saved, as that happens. */
    step->saved =
        journals && (s->size_ <= JT_SAVED_WHOLE || s->kind_ == JT_KIND_CUSTOM_) ? s->size_ : 0;
    step->journals = journals;
    if (jt_storage_is_integer(s)) {
        step->action = JT_READ_INTEGER;
        set_step_bounds(step, jt_storage_bounds(s));
    } else if (jt_storage_is_enum(s)) {
        step->action = JT_READ_ENUM;
        return plan_enum(p, step, s);
    } else if (s->kind_ == JT_KIND_STRUCT_) {
        jt_table *const inner = jt_tables_find(p->tables, s->table_, s->size_);
        step->action = JT_READ_STRUCT;
        step->by.layout = inner->layout = inner->layout ? inner->layout : new_layout(p, inner);
        return inner->layout;
    } else {
        step->action = jt_storage_is_text(s)       ? JT_READ_TEXT
                       : jt_storage_is_real(s)     ? JT_READ_REAL
                       : s->kind_ == JT_KIND_BOOL_ ? JT_READ_BOOL
                                                   : JT_READ_VALUE;
        p->plan->has_values |= step->action == JT_READ_VALUE;
    }
    return true;
}

static bool plan_field(planner *p, jt_plan_step *step, const jt_field *field, bool journals)
{
    const jt_form_ form = field->form_;
    step->form = (uint8_t)form;
    step->skips_null = jt_field_skips_null(field);
    step->has_flag = jt_field_has_flag(field);
    step->flag_offset = field->presence_.flag_offset_;
    step->types = (uint8_t)jt_field_types(field);
    if (form == JT_FORM_SINGLE_ || form == JT_FORM_UNION_)
        return plan_element(p, step, field, journals);

    const jt_range bytes = jt_field_bytes(field);
    const bool by_element = journals && bytes.len > JT_SAVED_WHOLE;
    step->field = field;
    step->action = form == JT_FORM_POINTER_ ? JT_READ_POINTER : JT_READ_ITEMS;
    step->handler = step->value_handler =
        journals || form == JT_FORM_POINTER_ ? JT_HANDLER_ANY : JT_HANDLER_ITEMS;
    step->offset = bytes.offset;
    step->size = jt_field_item_size(field);
    step->saved = journals && !by_element ? bytes.len : 0;
    step->journals = journals;
    if (form != JT_FORM_POINTER_)
        set_step_bounds(step, jt_count_bounds(field));
    step->first_capacity =
        jt_max(jt_min(FIRST_ITEMS_BYTES / jt_max(step->size, 1), MOST_FIRST_ITEMS), 1);
    p->plan->has_maps |= form == JT_FORM_MAP_;
    jt_plan_step *const element = jt_arena_zeros(p->tables->arena, 1, sizeof *step);
    if (!element)
        return false;
    element->next = JT_GUESS_AFTER_ITEM * sizeof(jt_guess);
    step->by.element = element;
    if (!plan_element(p, element, field, by_element))
        return false;
    step->repeats_struct = form != JT_FORM_MAP_ && element->handler == JT_HANDLER_STRUCT;
    return true;
}

/* ---- Keys ------------------------------------------------------------------------------------ */

static const jt_label matches_nothing = {.needed = UINT64_MAX};

/* Whether a text can spell it with no escape. */
static bool is_plain_key(const char *key)
{
    for (; *key; key++)
        if (*key == '"' || *key == '\\' || (uint8_t)*key < ' ')
            return false;
    return true;
}

/* A key that is long or not plain is left to a lookup, but its label still has its first bytes. */
static jt_label label_of_key(const char *key)
{
    const size_t len = strlen(key);
    jt_label label = matches_nothing;
    label.bytes[0] = '"';
    memcpy(label.bytes + 1, key, jt_min(len, JT_LABEL_BYTES - 1));
    if (len + 3 > JT_LABEL_BYTES || !is_plain_key(key))
        return label;
    label.bytes[len + 1] = '"';
    label.bytes[len + 2] = ':';
    label.len = len + 3;
    label.needed = ~(UINT64_MAX << label.len);
    return label;
}

static size_t count_shortcuts(const jt_layout *layout, uint32_t factor)
{
    uint64_t taken = 0;
    size_t count = 0;
    for (size_t i = 0; i < layout->count; i++) {
        const size_t shortcut = jt_shortcut_of(layout->steps[i].key.bytes, factor);
        count += !(taken >> shortcut & 1);
        taken |= (uint64_t)1 << shortcut;
    }
    return count;
}

/* Tries a few factors, and keeps the one with the fewest collisions. */
static void choose_shortcuts(jt_layout *layout)
{
    enum { TRIES = 32 };
    const uint32_t odd = 0x9E3779B1;
    uint32_t factor = odd;
    for (size_t i = 0, most = 0; i < TRIES && most < layout->count; i++, factor *= odd) {
        const size_t placed = count_shortcuts(layout, factor);
        layout->shortcut_factor = placed > most ? factor : layout->shortcut_factor;
        most = jt_max(most, placed);
    }
    for (const jt_plan_step *step = layout->steps; step < layout->none; step++) {
        const size_t i = jt_shortcut_of(step->key.bytes, layout->shortcut_factor);
        if (layout->shortcuts[i] != layout->none || !step->key.len)
            layout->needs_lookup |= (uint64_t)1 << i;
        if (!step->field->key_[0]) /* its four bytes reach into the value */
            layout->needs_lookup = UINT64_MAX;
        if (layout->shortcuts[i] == layout->none)
            layout->shortcuts[i] = step;
    }
}

/* ---- Layouts --------------------------------------------------------------------------------- */

/* As most tables have them: each with one member, which lies after that of the one before. */
static bool fields_are_in_order(const jt_plan_step *steps, size_t count)
{
    for (size_t i = 0, end = 0; i < count; i++) {
        const jt_field *const field = steps[i].field;
        if (!jt_field_is_plain(field) || field->value_.offset_ < end)
            return false;
        end = field->value_.offset_ + field->value_.size_;
    }
    return true;
}

/* If so, they must be stored in the table's order, but the direct route follows the text's. */
static bool fields_share_bytes(const jt_plan_step *steps, size_t count,
                               const jt_field *others_field)
{
    if (!others_field && fields_are_in_order(steps, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const jt_field *const field = steps[i].field;
        if (others_field && jt_field_uses(field, jt_field_bytes(others_field)))
            return true;
        for (size_t part = 0; part < JT_FIELD_PARTS; part++) {
            const jt_range bytes = jt_field_part(field, part);
            for (size_t k = 0; k < part; k++)
                if (jt_ranges_overlap(bytes, jt_field_part(field, k)))
                    return true;
            for (size_t k = 0; k < i && bytes.len; k++)
                if (jt_field_uses(steps[k].field, bytes))
                    return true;
        }
    }
    return false;
}

static bool keys_repeat(const jt_table *table, const jt_table *case_table)
{
    for (size_t i = 0; case_table && i < case_table->count; i++)
        if (jt_names_find(&table->keys,
                          (jt_str){case_table->keys.all[i].text, case_table->keys.all[i].len}))
            return true;
    return table->has_equal_keys || (case_table && case_table->has_equal_keys);
}

/* Gives the steps their keys, bits and guesses. There is one more, whose key matches nothing. */
static void arrange_steps(planner *p, jt_layout *layout)
{
    const jt_table *const table = layout->table, *const case_table = layout->case_table;
    layout->steps[layout->count].key = matches_nothing;
    layout->none = &layout->steps[layout->count];
#pragma GCC unroll 16
    for (size_t i = 0; i < JT_SHORTCUTS; i++)
        layout->shortcuts[i] = layout->none;
    layout->first = reserve_guess(p);
    layout->after_unknown = reserve_guess(p);
    layout->others_field = jt_table_others_field(table, case_table);
    layout->allows_direct = layout->count <= 64 * JT_MASK_WORDS &&
                            !keys_repeat(table, case_table) &&
                            !fields_share_bytes(layout->steps, layout->count, layout->others_field);
    layout->strict = jt_table_is_strict(table) || (case_table && jt_table_is_strict(case_table));
    layout->needs_finish = layout->others_field || layout->count > 64;
    layout->needs_lookup =
        layout->strict || layout->others_field || layout->cases || !layout->allows_direct
            ? UINT64_MAX
            : 0;
    p->plan->has_values |= layout->others_field != NULL;
    p->plan->has_maps |= layout->others_field != NULL;
    if (!layout->allows_direct) {
        layout->required[0] = UINT64_MAX; /* which no object has, since no key is found */
        return;
    }
    for (size_t i = 0; i < layout->count; i++) {
        jt_plan_step *const step = &layout->steps[i];
        const uint64_t bit = (uint64_t)1 << i % 64;
        step->key = label_of_key(step->field->key_);
        step->next = reserve_guess(p);
        step->number = (uint16_t)i;
        step->bit = i < 64 ? bit : 0;
        step->value_handler = i < 64 ? step->value_handler : JT_HANDLER_ANY;
        step->handler = step->has_flag && step->value_handler != JT_HANDLER_ANY
                            ? JT_HANDLER_FLAG
                            : step->value_handler;
        layout->required[i / 64] |= jt_field_may_be_absent(step->field) ? 0 : bit;
        layout->flagged[i / 64] |= step->has_flag ? bit : 0;
        layout->needs_finish |= step->has_flag;
    }
    choose_shortcuts(layout);
}

/* Adds steps for the table's fields to those that the layout has, and room for `none`. */
static bool add_steps(planner *p, jt_layout *layout, const jt_table *table)
{
    const size_t before = layout->count, added = table ? table->count : 0;
    jt_plan_step *const steps = jt_arena_zeros(p->tables->arena, before + added + 1, sizeof *steps);
    if (!steps)
        return false;
    layout->steps = layout->steps ? memcpy(steps, layout->steps, before * sizeof *steps) : steps;
    layout->count += added;
    for (size_t i = 0; i < added; i++)
        if (!plan_field(p, &steps[before + i], &table->fields[i], layout->journals))
            return false;
    return true;
}

/* The table's own steps keep their numbers, so that an object can change over at any member. */
static bool plan_cases(planner *p, jt_layout *outer)
{
    const jt_storage *const tag = &outer->table->tag->value_;
    outer->cases = jt_arena_zeros(p->tables->arena, jt_enum_length(tag) + 1, sizeof(jt_layout *));
    for (size_t i = 0; outer->cases && i <= jt_enum_length(tag); i++) {
        if (!jt_enum_has(tag, i))
            continue;
        jt_table *case_table;
        jt_layout *const layout = outer->cases[i] = new_layout(p, outer->table);
        if (!layout || !jt_tables_find_case(p->tables, outer->table, i, &case_table))
            return false;
        layout->case_table = case_table;
        layout->journals = outer->journals;
        layout->steps = outer->steps;
        layout->count = outer->count;
        if (!add_steps(p, layout, case_table))
            return false;
        arrange_steps(p, layout);
    }
    return outer->cases;
}

static bool plan_layout(planner *p, jt_layout *layout)
{
    if (!add_steps(p, layout, layout->table) || (layout->table->tag && !plan_cases(p, layout)))
        return false;
    for (size_t i = 0; layout->is_whole && i < layout->count; i++)
        if (fields_share_bytes(&layout->steps[i], 1, NULL))
            layout->steps[i].action = JT_READ_NOTHING;
    if (!layout->is_whole)
        arrange_steps(p, layout);
    return true;
}

/* Widens *begin and *end to take in all that a table's fields and its end store in. */
static void cover_fields(const jt_field *field, size_t *begin, size_t *end)
{
    for (; field; field = jt_field_is_end(field) ? NULL : field + 1) {
#pragma GCC unroll 3
        for (size_t i = 0; i < JT_FIELD_PARTS; i++) {
            const jt_range part = jt_field_part(field, i);
            *begin = part.len ? jt_min(*begin, part.offset) : *begin;
            *end = part.len ? jt_max(*end, part.offset + part.len) : *end;
        }
    }
}

/* The outermost struct has no known size, but its tables tell which part of it matters. */
static jt_range described_part(const jt_table *table)
{
    size_t begin = SIZE_MAX, end = 0;
    cover_fields(table->fields, &begin, &end);
    for (size_t i = 0; table->tag && i < table->tag->cases_.count_; i++)
        cover_fields(jt_union_case(table->tag, i), &begin, &end);
    return end ? (jt_range){begin, end - begin} : (jt_range){0, 0};
}

/* ---- The first guesses ----------------------------------------------------------------------- */

/* Sets a guess: `mark` and the key of step `i`; or past the last step, the closing brace. */
static void guess_step(jt_plan *plan, size_t where, const jt_layout *layout, size_t i, uint8_t mark)
{
    jt_guess *const guess = &plan->guesses[where / sizeof *guess];
    *guess = (jt_guess){.gap = matches_nothing, .misses_left = 1, .opens = mark == '{'};
    const jt_label *const key = &layout->steps[i].key;
    if (!layout->allows_direct ||
        (i < layout->count ? key->len - 1 >= JT_LABEL_BYTES - 1 : mark == '{'))
        return;
    guess->step = i < layout->count ? &layout->steps[i] : &plan->after_brace;
    guess->gap.bytes[0] = i < layout->count ? mark : '}';
    memcpy(guess->gap.bytes + 1, key->bytes, JT_LABEL_BYTES - 1);
    guess->gap.len = 1 + key->len;
    guess->gap.needed = ~(UINT64_MAX << guess->gap.len);
}

static bool start_guesses(jt_plan *plan, jt_arena *arena)
{
    plan->guesses = jt_arena_allocate(arena, plan->guess_count * sizeof(jt_guess));
    if (!plan->guesses)
        return false;
    plan->guesses[JT_GUESS_AFTER_ITEM] = (jt_guess){.step = &plan->after_item};
    plan->guesses[JT_GUESS_AFTER_ROOT] = (jt_guess){.step = &plan->after_root};
    for (const jt_layout *layout = plan->root.by.layout; layout; layout = layout->next) {
        if (layout->is_whole)
            continue;
        guess_step(plan, layout->first, layout, 0, '{');
        guess_step(plan, layout->after_unknown, layout, 0, ',');
        for (size_t i = 0; layout->allows_direct && i < layout->count; i++)
            guess_step(plan, layout->steps[i].next, layout, i + 1, ',');
    }
    return true;
}

bool jt_plan_compile(jt_plan *plan, jt_tables *tables, jt_table *root)
{
    jt_layout *first;
    planner p = {plan, tables, &first};
    tables->fault = NULL;
    if (!new_layout(&p, root))
        return false;
    const jt_range described = described_part(root);
    first->journals = described.len > JT_SAVED_WHOLE;
    plan->root.handler = first->is_whole ? JT_HANDLER_ANY : JT_HANDLER_STRUCT;
    plan->root.action = JT_READ_STRUCT;
    plan->root.next = JT_GUESS_AFTER_ROOT * sizeof(jt_guess);
    plan->root.by.layout = first;
    plan->after_item.handler = JT_HANDLER_AFTER_ITEM;
    plan->after_brace.handler = JT_HANDLER_AFTER_BRACE;
    plan->after_root.handler = JT_HANDLER_AFTER_ROOT;
    plan->saved = first->journals ? (jt_range){0, 0} : described;
    plan->guess_count = JT_FIXED_GUESSES;
    for (jt_layout *layout = first; layout; layout = layout->next)
        if (!layout->steps && !plan_layout(&p, layout)) /* a case has its steps already */
            return false;
    return start_guesses(plan, tables->arena);
}
