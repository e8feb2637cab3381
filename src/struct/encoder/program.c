/* Compiling the encoder's routines: one pass counts the operations, and a second fills them in. */
#include "struct/encoder/program.h"

#include "escape/escape.h"
#include "struct/memory.h"

typedef struct assembler {
    jt_program *program;
    jt_tables *tables;
    jt_op *ops;   /* NULL in the first pass */
    size_t count; /* of those that are complete */
    jt_op next;   /* gathers the fixed text */
    jt_op unused; /* stands in for each of them in the first pass */
    size_t depth; /* the containers that the routine has open */
    bool lacks_memory;
} assembler;

/* ---- Operations ------------------------------------------------------------------------------ */

static jt_op *emit_op(assembler *a, jt_opcode code, size_t offset)
{
    jt_op *const op = a->ops ? &a->ops[a->count] : &a->unused;
    a->count++;
    *op = a->next;
    op->code = code;
    op->offset = offset;
    a->next = (jt_op){0};
    return op;
}

/* Where the next operation will be, as the target of a jump. */
static const jt_op *place_label(assembler *a)
{
    if (a->next.len)
        emit_op(a, JT_OP_TEXT, 0);
    return a->ops ? &a->ops[a->count] : NULL;
}

static void emit_byte(assembler *a, char byte)
{
    if (a->next.len == JT_OP_TEXT_BYTES)
        emit_op(a, JT_OP_TEXT, 0);
    a->next.text[a->next.len++] = (uint8_t)byte;
}

static void emit_punctuation(assembler *a, char mark)
{
    emit_byte(a, mark);
    a->next.marks |= (uint32_t)1 << (a->next.len - 1);
    a->depth += (mark | 0x20) == '{';
    a->depth -= (mark | 0x20) == '}';
}

static void emit_key(assembler *a, const char *key)
{
    emit_byte(a, '"');
    for (const uint8_t *p = (const uint8_t *)key; *p; p++) {
        for (size_t i = 0; i < jt_escape_length(*p); i++)
            emit_byte(a, jt_escape_constants.escapes[*p][i]);
        if (jt_escape_length(*p))
            continue;
        emit_byte(a, (char)*p);
        if (jt_is_special(*p, JT_WRITE_HTML_SAFE))
            a->program->unsupported_flags |= JT_WRITE_HTML_SAFE | (*p >= 0x80 ? JT_WRITE_ASCII : 0);
    }
    emit_byte(a, '"');
    emit_punctuation(a, ':');
}

static void set_op_bounds(jt_op *op, jt_bounds bounds)
{
    op->min = bounds.min.bits;
    op->span = bounds.max.bits - bounds.min.bits;
}

/* ---- Values ---------------------------------------------------------------------------------- */

static const jt_short_name *spell_names(assembler *a, const jt_storage *s)
{
    jt_short_name *const names = jt_arena_zeros(a->tables->arena, jt_enum_length(s), sizeof *names);
    a->lacks_memory |= !names;
    for (size_t value = 0; names && value < jt_enum_length(s); value++) {
        const char *const name = jt_enum_name(s, value);
        size_t len = 0;
        while (name && len < sizeof names->text &&
               !jt_is_special((uint8_t)name[len], JT_WRITE_HTML_SAFE))
            len++;
        if (len && !name[len])
            memcpy(names[value].text, name, names[value].len = (uint8_t)len);
    }
    return names;
}

static jt_opcode opcode_for(const jt_storage *s)
{
    if (jt_storage_is_integer(s))
        return (jt_opcode)((jt_storage_is_signed(s) ? JT_OP_INT8 : JT_OP_UINT8) +
                           __builtin_ctzll(s->size_));
    if (jt_storage_is_enum(s))
        return JT_OP_ENUM;
    if (s->has_range_)
        return JT_OP_ANY;
    if (jt_storage_is_text(s))
        return s->kind_ == JT_KIND_STR_ ? JT_OP_STR : JT_OP_CHARS;
    if (jt_storage_is_real(s) && !jt_storage_is_float(s))
        return JT_OP_DOUBLE;
    return s->kind_ == JT_KIND_BOOL_ ? JT_OP_BOOL : JT_OP_ANY;
}

/* Takes the fields that a table leads to from *budget. False if they exceed it, as cycles do. */
static bool fits_budget(const jt_field *f, size_t *budget)
{
    for (; f && !jt_field_is_end(f); f++) {
        if ((*budget)-- == 0 ||
            (f->value_.kind_ == JT_KIND_STRUCT_ && !fits_budget(f->value_.table_, budget)))
            return false;
        for (size_t i = 0; i < f->cases_.count_; i++)
            if (!fits_budget(jt_union_case(f, i), budget))
                return false;
    }
    return true;
}

static void compile_table(assembler *a, const jt_table *t, size_t at);

/* For one value, whose struct or item lies `at` bytes from the base. */
static void compile_element(assembler *a, const jt_storage *s, size_t at)
{
    at += s->offset_;
    if (s->kind_ == JT_KIND_STRUCT_) {
        const jt_table *const t = jt_tables_find(a->tables, s->table_, s->size_);
        if (fits_budget(t->fields, &(size_t){JT_MOST_INLINED})) {
            compile_table(a, t, at);
        } else {
            jt_op *const call = emit_op(a, JT_OP_CALL, at);
            call->of.table = t;
            call->size = a->depth;
        }
        return;
    }
    const jt_opcode code = opcode_for(s);
    const bool has_quotes =
        jt_storage_is_quoted(s) || code == JT_OP_STR || code == JT_OP_CHARS || code == JT_OP_ENUM;
    if (has_quotes)
        emit_byte(a, '"');
    jt_op *const op = emit_op(a, code, at);
    op->of.storage = s;
    if (jt_storage_is_integer(s))
        set_op_bounds(op, jt_storage_bounds(s));
    if (code == JT_OP_ENUM && a->ops)
        op->to.names = spell_names(a, s);
    if (has_quotes)
        emit_byte(a, '"');
}

static void compile_items(assembler *a, const jt_field *f, size_t at)
{
    const bool is_map = f->form_ == JT_FORM_MAP_;
    emit_punctuation(a, is_map ? '{' : '[');
    jt_op *const start = emit_op(
        a, !is_map && opcode_for(&f->value_) == JT_OP_DOUBLE ? JT_OP_DOUBLES : JT_OP_ITEMS, at);
    start->of.field = f;
    set_op_bounds(start, jt_count_bounds(f));
    const jt_op *const body = place_label(a);
    if (is_map) {
        emit_byte(a, '"');
        emit_op(a, JT_OP_STR, f->pointer_.name_offset_);
        emit_byte(a, '"');
        emit_punctuation(a, ':');
    }
    compile_element(a, &f->value_, 0);
    jt_op *const next = emit_op(a, JT_OP_NEXT, 0);
    next->size = jt_field_item_size(f);
    next->to.jump = body;
    start->to.jump = place_label(a);
    emit_punctuation(a, is_map ? '}' : ']');
}

static void compile_value(assembler *a, const jt_field *f, size_t at)
{
    if (jt_field_has_items(f)) {
        compile_items(a, f, at);
    } else if (f->form_ == JT_FORM_POINTER_) {
        emit_op(a, JT_OP_ENTER, at + f->pointer_.offset_);
        compile_element(a, &f->value_, 0);
        emit_op(a, JT_OP_LEAVE, 0);
    } else {
        compile_element(a, &f->value_, at);
    }
}

/* ---- Presence -------------------------------------------------------------------------------- */

static bool may_lack_value(const jt_field *f)
{
    return jt_field_has_flag(f) || (f->presence_.rules_ && (f->form_ != JT_FORM_SINGLE_ ||
                                                            f->value_.kind_ == JT_KIND_STR_ ||
                                                            f->value_.kind_ == JT_KIND_VALUE_));
}

/* An operation that jumps unless the field has a value. */
static jt_op *emit_presence_test(assembler *a, const jt_field *f, size_t at)
{
    if (f->presence_.rules_ & JT_HAS_FLAG_)
        return emit_op(a, JT_OP_IF_ZERO, at + f->presence_.flag_offset_);
    if (!jt_field_has_flag(f) && (f->form_ == JT_FORM_POINTER_ ||
                                  (f->form_ == JT_FORM_SINGLE_ && f->value_.kind_ == JT_KIND_STR_)))
        return emit_op(a, JT_OP_IF_NULL, at + jt_field_bytes(f).offset);
    jt_op *const op = emit_op(a, JT_OP_UNLESS_PRESENT, at);
    op->of.field = f;
    return op;
}

static void compile_value_or_null(assembler *a, const jt_field *f, size_t at, bool may_be_null)
{
    jt_op *const test = may_be_null && may_lack_value(f) ? emit_presence_test(a, f, at) : NULL;
    compile_value(a, f, at);
    if (!test)
        return;
    jt_op *const done = emit_op(a, JT_OP_JUMP, 0);
    test->to.jump = place_label(a);
    for (const char *p = "null"; *p; p++)
        emit_byte(a, *p);
    done->to.jump = place_label(a);
}

/* ---- Tables ---------------------------------------------------------------------------------- */

/* Whether the object has a member yet. */
typedef enum members_so_far { NO_MEMBERS, MAYBE_MEMBERS, SOME_MEMBERS } members_so_far;

static void compile_members(assembler *a, const jt_table *t, size_t at, members_so_far before)
{
    for (const jt_field *f = t->fields; f < t->end; f++) {
        const bool has_state = f->presence_.rules_ & JT_HAS_STATE_;
        jt_op *const test = has_state ? emit_op(a, JT_OP_IF_ZERO, at + f->presence_.flag_offset_)
                            : jt_field_may_be_absent(f) && may_lack_value(f)
                                ? emit_presence_test(a, f, at)
                                : NULL;
        if (before == MAYBE_MEMBERS)
            emit_op(a, JT_OP_COMMA, 0);
        else if (before == SOME_MEMBERS)
            emit_punctuation(a, ',');
        emit_key(a, f->key_);
        compile_value_or_null(a, f, at, has_state || !jt_field_may_be_absent(f));
        if (test)
            test->to.jump = place_label(a);
        before = !test || before == SOME_MEMBERS ? SOME_MEMBERS : MAYBE_MEMBERS;
    }
}

static void compile_others(assembler *a, const jt_table *t, const jt_table *case_table, size_t at)
{
    if (!jt_table_others_field(t, case_table))
        return;
    jt_op *const op = emit_op(a, JT_OP_OTHERS, at);
    op->of.table = t;
    op->to.case_table = case_table;
}

/* Compiles one choice: the case for a value of the tag, or a field of a JT_ONE_OF_THESE. */
static void compile_choice(assembler *a, const jt_table *t, size_t value, size_t at)
{
    jt_table *case_table;
    if (!t->tag) {
        compile_value_or_null(a, &t->fields[value], at,
                              t->fields[value].presence_.rules_ & JT_MAY_BE_NULL_);
    } else if (jt_enum_has(&t->tag->value_, value) &&
               jt_tables_find_case(a->tables, t, value, &case_table)) {
        if (case_table)
            compile_members(a, case_table, at, SOME_MEMBERS);
        compile_others(a, t, case_table, at);
    } else {
        emit_op(a, JT_OP_REFUSE, 0);
    }
}

/*
 * A switch is followed by its jump table, of operations that never run, and then by the choices.
 * Each of those ends with a jump past the last.
 */
static void compile_switch(assembler *a, const jt_table *t, const jt_storage *s, size_t count,
                           size_t at)
{
    jt_op *const op = emit_op(a, JT_OP_SWITCH, at + s->offset_);
    op->of.storage = s;
    op->span = count - 1;
    for (size_t i = 0; i < count; i++)
        emit_op(a, JT_OP_REFUSE, 0);
    for (size_t i = 0; i < count; i++) {
        if (a->ops)
            op[1 + i].to.jump = place_label(a);
        compile_choice(a, t, i, at);
        emit_op(a, JT_OP_JUMP, 0);
    }
    const jt_op *const end = place_label(a);
    for (size_t i = 1; a->ops && i <= count; i++)
        a->ops[(i < count ? op[1 + i].to.jump : end) - a->ops - 1].to.jump = end;
}

static void compile_table(assembler *a, const jt_table *t, size_t at)
{
    if (jt_table_is_one_of(t)) {
        compile_switch(a, t, &t->end->value_, t->count, at);
    } else if (jt_table_is_whole_value(t->fields)) {
        compile_choice(a, t, 0, at);
    } else {
        emit_punctuation(a, '{');
        compile_members(a, t, at, NO_MEMBERS);
        if (t->tag)
            compile_switch(a, t, &t->tag->value_, jt_enum_length(&t->tag->value_) + 1, at);
        else
            compile_others(a, t, NULL, at);
        emit_punctuation(a, '}');
    }
}

/* ---- The program ----------------------------------------------------------------------------- */

static bool has_custom_field(jt_tables *tables, const jt_table *t)
{
    for (const jt_field *f = t->fields; f < t->end; f++) {
        const jt_storage *const s = &f->value_;
        if (s->kind_ == JT_KIND_CUSTOM_ ||
            (s->kind_ == JT_KIND_STRUCT_ &&
             jt_tables_find(tables, s->table_, s->size_)->leads_to_custom))
            return true;
        jt_table *case_table;
        for (size_t i = 0; i < f->cases_.count_; i++)
            if (jt_tables_find_case(tables, t, i, &case_table) && case_table &&
                case_table->leads_to_custom)
                return true;
    }
    return false;
}

static void compile_routines(assembler *a, jt_table *root)
{
    a->count = 0;
    for (jt_table *t = root; t; t = t->next) {
        if (t->leads_to_custom || (t != root && !t->layout)) /* a case alone has no layout */
            continue;
        t->routine = place_label(a);
        compile_table(a, t, 0);
        emit_op(a, JT_OP_RETURN, 0);
    }
}

#define RUN_ENTRY(name) jt_run_routine_##name,

bool jt_program_compile(jt_program *program, jt_tables *tables, jt_table *root,
                        const jt_kernel *kernel)
{
    static jt_run_fn *const runs[JT_KERNEL_COUNT] = {JT_EACH_SIMD_KERNEL(RUN_ENTRY) NULL};
    *program = (jt_program){runs[kernel->id], 0};
    if (!program->run)
        return true;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (jt_table *t = root; t; t = t->next)
            if (!t->leads_to_custom && has_custom_field(tables, t))
                has_changed = t->leads_to_custom = true;
    }
    assembler a = {.program = program, .tables = tables};
    compile_routines(&a, root);
    char *const room = jt_arena_allocate(tables->arena, a.count * sizeof(jt_op) + JT_OP_TEXT_BYTES);
    if (!room)
        return false;
    a.ops = (jt_op *)(void *)(room + (0 - (uintptr_t)room) % JT_OP_TEXT_BYTES);
    compile_routines(&a, root);
    return !a.lacks_memory;
}
