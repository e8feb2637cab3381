#include "struct/plan.h"

#include "base/error.h"
#include "base/unicode.h"

/* Most lists fit their first room. It stays small, because a text may have a great many lists. */
enum { FIRST_ITEMS_BYTES = 512, MOST_FIRST_ITEMS = 16 };

typedef struct planner {
    jt_plan *plan;
    jt_arena *arena;
    jt_layout *first, **end; /* a layout for each table that was met, in that order */
    const char *fault; /* why a function below gave NULL or false, unless memory was refused */
} planner;

/* Zeroed. */
static void *plan_allocate(planner *p, size_t count, size_t size)
{
    void *const memory = jt_arena_allocate(p->arena, jt_max(count * size, 1));
    return memory ? memset(memory, 0, count * size) : NULL;
}

/* False if there is a fault, which is then the plan's. */
static bool is_faultless(planner *p, const char *fault)
{
    p->fault = fault;
    return !fault;
}

/* ---- Faults that take too long to look for in each jt_decode --------------------------------- */

/* A name that is not UTF-8 could never match. */
static const char *name_fault(const char *name)
{
    uint32_t code;
    for (size_t left = name ? strlen(name) : 0, len; left > 0; left -= len, name += len)
        if (!(len = jt_read_character((const uint8_t *)name, left, &code)))
            return JT_FAULTY("a key or an enum's name is not UTF-8");
    return NULL;
}

static const char *unreachable_case_fault(const jt_field *field)
{
    for (size_t i = 0; i < field->cases_.count_; i++)
        if (jt_union_case(field, i) && !jt_enum_name(&field->value_, i))
            return JT_FAULTY("a union has a case for a value without a name");
    return NULL;
}

/* The end of a table that stands for a whole value has no say in the keys of a struct inside. */
static const char *idle_refusal_fault(const jt_layout *layout)
{
    const jt_plan_step *const step = layout->whole;
    if (layout->strict && step->action == JT_READ_STRUCT && !step->by.layout->table.strict &&
        !jt_table_is_whole_value(step->by.layout->table.fields))
        return JT_FAULTY(
            "JT_REFUSE_OTHER_KEYS follows the key NULL, but the struct's own table ignores them");
    return NULL;
}

/* `outer` is the table that has the union, if this one is a case; else NULL. */
static bool check_for_plan(planner *p, jt_table *table, const jt_field *fields, size_t struct_size,
                           const jt_field *outer)
{
    if (!jt_table_check(table, fields, struct_size))
        return is_faultless(p, table->fault);
    for (const jt_field *f = fields; !jt_field_is_end(f); f++)
        if (!is_faultless(p, name_fault(f->key_)) || !is_faultless(p, unreachable_case_fault(f)) ||
            !is_faultless(p, jt_field_clash(f, fields)))
            return false;
    if (!outer)
        return true;
    for (const jt_field *f = fields; !jt_field_is_end(f); f++)
        if (!is_faultless(p, jt_field_clash(f, outer)))
            return false;
    for (const jt_field *f = outer; !jt_field_is_end(f); f++)
        if (!is_faultless(p, jt_field_clash(f, fields)))
            return false;
    return true;
}

/* ---- Names ----------------------------------------------------------------------------------- */

static bool start_names(planner *p, jt_names *names, size_t count)
{
    size_t cells = 4;
    while (cells < 4 * count)
        cells *= 2;
    *names = (jt_names){plan_allocate(p, cells, sizeof *names->cells), cells - 1};
    return names->cells;
}

/* False if it is there already. */
static bool add_name(const jt_names *names, const char *text, size_t value)
{
    char padded[8] = {0};
    const size_t len = strlen(text);
    const char *const readable = len < sizeof padded ? memcpy(padded, text, len + 1) : text;
    const jt_name_print print = jt_name_print_of((jt_str){readable, len});
    jt_name_cell *const cell = jt_names_probe(names, print, text);
    if (cell->text)
        return false;
    *cell = (jt_name_cell){print, text, value};
    return true;
}

static bool plan_enum(planner *p, jt_names *names, const jt_storage *s)
{
    size_t count = 0;
    for (int64_t value = 0; value <= s->max_; value++)
        count += jt_enum_name(s, value) != NULL;
    if (count == 0)
        return is_faultless(p, JT_FAULTY("an enum has no names"));
    if (!start_names(p, names, count))
        return false;
    for (int64_t value = 0; value <= s->max_; value++) {
        const char *const name = jt_enum_name(s, value);
        if (!is_faultless(p, name_fault(name)))
            return false;
        if (name && !add_name(names, name, (size_t)value))
            return is_faultless(p, JT_FAULTY("an enum has one name for two values"));
    }
    return true;
}

/* ---- Steps ----------------------------------------------------------------------------------- */

/* The layout for a struct's table, which is listed to be filled in later if it is new. */
static jt_layout *layout_for(planner *p, const jt_field *fields, size_t struct_size)
{
    for (jt_layout *layout = p->first; layout; layout = layout->later)
        if (layout->table.fields == fields && layout->table.struct_size == struct_size)
            return layout;
    jt_layout *const layout = plan_allocate(p, 1, sizeof *layout);
    if (!layout || !check_for_plan(p, &layout->table, fields, struct_size, NULL))
        return NULL;
    *p->end = layout;
    p->end = &layout->later;
    return layout;
}

static void set_step_bounds(jt_plan_step *step, jt_bounds bounds)
{
    step->min = (uint64_t)bounds.min;
    step->span = (uint64_t)(bounds.max - bounds.min);
}

/* For one value of a field. `journals` tells whether it has to keep its own member. */
static bool plan_element(planner *p, jt_plan_step *step, const jt_field *field, bool journals)
{
    static const uint8_t actions[] = {[JT_KIND_SIGNED_] = JT_READ_SIGNED,
                                      [JT_KIND_UNSIGNED_] = JT_READ_UNSIGNED,
                                      [JT_KIND_DOUBLE_] = JT_READ_DOUBLE,
                                      [JT_KIND_FLOAT_] = JT_READ_FLOAT,
                                      [JT_KIND_BOOL_] = JT_READ_BOOL,
                                      [JT_KIND_STR_] = JT_READ_STR,
                                      [JT_KIND_CHARS_] = JT_READ_CHARS,
                                      [JT_KIND_VALUE_] = JT_READ_VALUE,
                                      [JT_KIND_ENUM_] = JT_READ_ENUM,
                                      [JT_KIND_STRUCT_] = JT_READ_STRUCT,
                                      [JT_KIND_QUOTED_SIGNED_] = JT_READ_QUOTED,
                                      [JT_KIND_QUOTED_UNSIGNED_] = JT_READ_QUOTED,
                                      [JT_KIND_CUSTOM_] = JT_READ_VALUE};
    const jt_storage *const s = &field->value_;
    step->field = field;
    step->action = field->form_ == JT_FORM_UNION_ ? JT_READ_TAG : actions[s->kind_];
    step->offset = s->offset_;
    step->size = s->size_;
    /* Only a struct or a char array can be larger, and those then keep their own pieces. */
    step->kept = journals && s->size_ <= JT_KEPT_WHOLE ? s->size_ : 0;
    p->plan->has_values |= step->action == JT_READ_VALUE;
    if (jt_storage_is_integer(s))
        set_step_bounds(step, jt_storage_bounds(s));
    if (s->kind_ == JT_KIND_CUSTOM_)
        return ((const jt_custom *)s->table_)->decode || is_faultless(p, JT_CUSTOM_CANNOT_DECODE);
    if (s->kind_ == JT_KIND_STRUCT_) {
        step->by.layout = layout_for(p, s->table_, s->size_);
        return step->by.layout;
    }
    return s->kind_ != JT_KIND_ENUM_ || plan_enum(p, &step->by.names, s);
}

static void clear_label(jt_label *label)
{
    *label = (jt_label){0};
    memset(label->bytes, 0xFF, sizeof label->bytes);
}

/* A key that is long, or needs an escape, has none, and is found by its hash. */
static void set_label(jt_label *label, const char *key)
{
    const size_t len = strlen(key);
    clear_label(label);
    for (size_t i = 0; i < len; i++)
        if (key[i] == '"' || key[i] == '\\' || (uint8_t)key[i] < ' ')
            return;
    if (len + 3 > JT_LABEL_BYTES)
        return;
    label->bytes[0] = label->bytes[len + 1] = '"';
    memcpy(label->bytes + 1, key, len); /* NOLINT(bugprone-not-null-terminated-result) */
    label->bytes[len + 2] = ':';
    label->len = (uint32_t)len + 3;
    label->ignored = (uint32_t)(UINT64_MAX << label->len);
}

static bool plan_field(planner *p, jt_plan_step *step, const jt_field *field, bool journals)
{
    const jt_form_ form = field->form_;
    step->form = (uint8_t)form;
    step->skips_null = jt_field_skips_null(field);
    step->journals = journals;
    if (form == JT_FORM_SINGLE_ || form == JT_FORM_UNION_)
        return plan_element(p, step, field, journals);

    const jt_range bytes = jt_field_bytes(field);
    const bool in_pieces = journals && bytes.len > JT_KEPT_WHOLE;
    step->field = field;
    step->action = form == JT_FORM_POINTER_ ? JT_READ_POINTER : JT_READ_ITEMS;
    step->offset = bytes.offset;
    step->size = jt_field_item_size(field);
    step->kept = journals && !in_pieces ? bytes.len : 0;
    if (form != JT_FORM_POINTER_)
        set_step_bounds(step, jt_count_bounds(field));
    step->first_capacity =
        jt_max(jt_min(FIRST_ITEMS_BYTES / jt_max(step->size, 1), MOST_FIRST_ITEMS), 1);
    p->plan->has_maps |= form == JT_FORM_MAP_;
    step->by.element = plan_allocate(p, 1, sizeof *step);
    return step->by.element && plan_element(p, step->by.element, field, in_pieces);
}

/* ---- Layouts --------------------------------------------------------------------------------- */

enum { FIELD_PARTS = 3 };

/* The bytes of the struct that a field stores in: its value, its count and its flag. */
static jt_range field_part(const jt_field *field, size_t part)
{
    if (part == 0)
        return jt_field_bytes(field);
    return part == 1 ? (jt_range){field->count_.offset_, field->count_.size_}
                     : (jt_range){field->presence_.flag_offset_, jt_field_has_flag(field)};
}

/* If so, the order of the stores matters. A text's is not the table's. */
static bool fields_share_bytes(const jt_plan_step *steps, size_t count)
{
    for (size_t i = 0; i < FIELD_PARTS * count; i++) {
        const jt_range part = field_part(steps[i / FIELD_PARTS].field, i % FIELD_PARTS);
        for (size_t k = 0; k < i && part.len; k++)
            if (jt_ranges_overlap(part, field_part(steps[k / FIELD_PARTS].field, k % FIELD_PARTS)))
                return true;
    }
    return false;
}

/* Returns how many of the keys have a shortcut to themselves. The others lead to steps[count]. */
static size_t place_shortcuts(jt_layout *layout, size_t count, uint32_t factor)
{
    jt_plan_step *const none = &layout->steps[count];
    size_t placed = 0;
    layout->shortcut_factor = factor;
    for (size_t i = 0; i < JT_SHORTCUTS; i++)
        layout->shortcuts[i] = none;
    for (jt_plan_step *step = layout->steps; step < none; step++) {
        jt_plan_step **const shortcut = &layout->shortcuts[jt_shortcut_of(step->key.bytes, factor)];
        placed += *shortcut == none;
        *shortcut = *shortcut == none ? step : *shortcut;
    }
    return placed;
}

/* Tries a few factors, and keeps the one with the fewest collisions. */
static void choose_shortcuts(jt_layout *layout, size_t count)
{
    enum { TRIES = 32 };
    const uint32_t odd = 0x9E3779B1;
    uint32_t best = odd, factor = odd;
    for (size_t i = 0, most = 0; i < TRIES && most < count; i++, factor *= odd) {
        const size_t placed = place_shortcuts(layout, count, factor);
        best = placed > most ? factor : best;
        most = jt_max(most, placed);
    }
    place_shortcuts(layout, count, best);
}

/* No object fits the layout then, so each is left to a parse: it knows no key, and needs all. */
static void leave_to_a_parse(jt_layout *layout)
{
    clear_label(&layout->steps[0].key);
    place_shortcuts(layout, 0, 0);
    memset(layout->keys.cells, 0, (layout->keys.mask + 1) * sizeof *layout->keys.cells);
    layout->strict = true;
    layout->required[0] = UINT64_MAX;
}

/* Gives the `count` steps their keys and bits. There is one more, whose key matches nothing. */
static bool arrange_steps(planner *p, jt_layout *layout, size_t count)
{
    jt_plan_step *const steps = layout->steps;
    clear_label(&steps[count].key);
    clear_label(&layout->first.gap);
    clear_label(&layout->stray.gap);
    bool suits_text = count <= 64 * JT_MASK_WORDS && !fields_share_bytes(steps, count);
    if (!start_names(p, &layout->keys, suits_text ? count : 0))
        return false;
    for (size_t i = 0; i < count && suits_text; i++) {
        jt_plan_step *const step = &steps[i];
        const bool is_required = step->field->presence_.need_ == JT_NEED_REQUIRED_;
        suits_text = add_name(&layout->keys, step->field->key_, i);
        set_label(&step->key, step->field->key_);
        clear_label(&step->next.gap);
        const uint64_t bit = (uint64_t)1 << i % 64;
        step->number = (uint16_t)i;
        step->bit = i < 64 ? bit : 0;
        step->is_slow = step->journals || jt_field_has_flag(step->field) || i >= 64 ||
                        step->action == JT_READ_TAG;
        layout->required[i / 64] |= is_required ? bit : 0;
        layout->flagged[i / 64] |= jt_field_has_flag(step->field) ? bit : 0;
        layout->has_more_to_close |= jt_field_has_flag(step->field) || (is_required && i >= 64);
    }
    layout->suits_text = suits_text;
    if (suits_text)
        choose_shortcuts(layout, count);
    else
        leave_to_a_parse(layout);
    return true;
}

/* The table's own steps keep their numbers, so that an object can change over at any member. */
static jt_layout *plan_case(planner *p, const jt_layout *outer, const jt_field *more, bool journals)
{
    jt_table table = {0};
    if (more && !(check_for_plan(p, &table, more, outer->table.struct_size, outer->table.fields) &&
                  is_faultless(p, jt_case_fault(&table))))
        return NULL;
    const size_t shared = outer->table.count;
    jt_layout *const layout = plan_allocate(p, 1, sizeof *layout);
    jt_plan_step *const steps = plan_allocate(p, shared + table.count + 1, sizeof *steps);
    if (!layout || !steps)
        return NULL;
    layout->table = outer->table;
    layout->table.count += table.count;
    layout->strict = outer->table.strict || table.strict;
    layout->steps = memcpy(steps, outer->steps, shared * sizeof *steps);
    for (size_t i = 0; i < table.count; i++)
        if (!plan_field(p, &steps[shared + i], &more[i], journals))
            return NULL;
    return arrange_steps(p, layout, layout->table.count) ? layout : NULL;
}

static bool plan_layout(planner *p, jt_layout *layout, bool journals)
{
    const jt_table *const table = &layout->table;
    layout->strict = table->strict;
    layout->steps = plan_allocate(p, table->count + 1, sizeof *layout->steps);
    if (!layout->steps)
        return false;
    for (size_t i = 0; i < table->count; i++)
        if (!plan_field(p, &layout->steps[i], &table->fields[i], journals))
            return false;
    if (jt_table_is_whole_value(table->fields)) {
        layout->whole = layout->steps;
        layout->whole->is_slow = table->fields->presence_.need_ != JT_NEED_REQUIRED_;
        if (!is_faultless(p, idle_refusal_fault(layout)))
            return false;
        if (fields_share_bytes(layout->whole, 1))
            layout->whole->action = JT_READ_NOTHING;
        return true;
    }
    if (table->tag) {
        layout->case_count = (size_t)table->tag->value_.max_ + 1;
        layout->cases = plan_allocate(p, layout->case_count, sizeof(jt_layout *));
        if (!layout->cases)
            return false;
    }
    for (size_t i = 0; table->tag && i < layout->case_count; i++) {
        if (!jt_enum_name(&table->tag->value_, i))
            continue;
        layout->cases[i] = plan_case(p, layout, jt_union_case(table->tag, i), journals);
        if (!layout->cases[i])
            return false;
    }
    return arrange_steps(p, layout, table->count);
}

/* More than JT_MAX_TABLE_DEPTH if it is too high, or contains itself. `depth` stops the recursion.
 */
static size_t layout_height(jt_layout *layout, size_t depth)
{
    if (layout->height || depth > JT_MAX_TABLE_DEPTH)
        return layout->height ? layout->height : depth;
    size_t height = 1;
    for (size_t i = 0; i < layout->table.count && height <= JT_MAX_TABLE_DEPTH; i++) {
        const jt_plan_step *step = &layout->steps[i];
        if (step->field->value_.kind_ != JT_KIND_STRUCT_ || jt_field_is_indirect(step->field))
            continue;
        step = step->form == JT_FORM_ARRAY_ ? step->by.element : step;
        height = jt_max(height, 1 + layout_height(step->by.layout, depth + 1));
    }
    for (size_t i = 0; i < layout->case_count && height <= JT_MAX_TABLE_DEPTH; i++)
        if (layout->cases[i])
            height = jt_max(height, layout_height(layout->cases[i], depth));
    return layout->height = height;
}

/* Widens *begin and *end to take in all that the fields store in. */
static void cover_fields(const jt_field *field, size_t *begin, size_t *end)
{
    for (; field && !jt_field_is_end(field); field++) {
        for (size_t i = 0; i < FIELD_PARTS; i++) {
            const jt_range part = field_part(field, i);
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
    for (int64_t i = 0; table->tag && i <= table->tag->value_.max_; i++)
        if (jt_enum_name(&table->tag->value_, i))
            cover_fields(jt_union_case(table->tag, (size_t)i), &begin, &end);
    return end ? (jt_range){begin, end - begin} : (jt_range){0, 0};
}

static bool plan_tables(planner *p, const jt_field *fields)
{
    jt_layout *const root = layout_for(p, fields, SIZE_MAX);
    if (!root)
        return false;
    const jt_range described = described_part(&root->table);
    const bool in_pieces = described.len > JT_KEPT_WHOLE;
    *p->plan = (jt_plan){.root = {.action = JT_READ_STRUCT, .by.layout = root},
                         .kept = in_pieces ? (jt_range){0, 0} : described};

    for (jt_layout *layout = root; layout; layout = layout->later)
        if (!plan_layout(p, layout,
                         layout == root ? in_pieces : layout->table.struct_size > JT_KEPT_WHOLE))
            return false;
    for (jt_layout *layout = root; layout; layout = layout->later)
        if (layout_height(layout, 1) > JT_MAX_TABLE_DEPTH)
            return is_faultless(p, JT_TABLES_TOO_DEEP);
    return true;
}

jt_status jt_plan_compile(jt_plan *plan, const jt_field *fields, jt_arena *arena, jt_error *err)
{
    planner p = {.plan = plan, .arena = arena};
    p.end = &p.first;
    if (plan_tables(&p, fields))
        return jt_error_clear(err);
    return jt_error_set(err, p.fault ? JT_ERR_ARGUMENT : arena->pool->heap.failure, p.fault);
}

static void forget_guess(jt_guess *guess)
{
    clear_label(&guess->gap);
    guess->step = NULL;
}

static void forget_layout_guesses(jt_layout *layout)
{
    forget_guess(&layout->first);
    forget_guess(&layout->stray);
    for (size_t i = 0; i < layout->table.count; i++)
        forget_guess(&layout->steps[i].next);
    for (size_t i = 0; i < layout->case_count; i++)
        if (layout->cases[i])
            forget_layout_guesses(layout->cases[i]);
}

void jt_plan_forget_guesses(const jt_plan *plan)
{
    for (jt_layout *layout = plan->root.by.layout; layout; layout = layout->later)
        forget_layout_guesses(layout);
}
