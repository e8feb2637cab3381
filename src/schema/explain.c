/*
 * Finding why a value is invalid. This walks the rules, in order, through all that must hold. Where
 * a subschema may fail without harm, as the test of an "if" may, it asks run.c for the verdict.
 */
#include "schema/validator.h"

/* ---- Frames ---------------------------------------------------------------------------------- */

/* Pushes a frame, which may move all the others. `schema` may be NULL. */
static void enter_frame(jt_validator *v, const jt_subschema *schema, const uint64_t *slot,
                        jt_way way, size_t index)
{
    if (schema && !schema->programs[jt_kind_of(*slot)])
        return;
    jt_explained *const frame = jt_push(v, &v->frames, sizeof *frame);
    if (frame)
        *frame = (jt_explained){schema ? schema->rules : NULL,
                                slot,
                                way,
                                index,
                                .program = schema ? schema->programs[jt_kind_of(*slot)] : NULL,
                                .earlier = v->violations.count};
}

static void enter_same_value(jt_validator *v, const jt_subschema *schema)
{
    if (schema)
        enter_frame(v, schema, jt_top_frame(v)->slot, JT_SAME_VALUE, 0);
}

static const uint64_t *child_slot(const jt_validator *v, const uint64_t *container, size_t i)
{
    return jt_inline_at(jt_value_at(v->doc, container), i).slot_;
}

static void enter_child(jt_validator *v, const jt_subschema *schema, size_t i)
{
    const uint64_t *const container = jt_top_frame(v)->slot;
    enter_frame(v, schema, child_slot(v, container, i),
                jt_tape_is_object(*container) ? JT_BY_KEY : JT_BY_INDEX, i);
}

static void pass_rule(jt_explained *frame)
{
    frame->rule = frame->rule->next;
    frame->child = frame->part = 0;
}

static bool schema_holds(jt_validator *v, const jt_subschema *schema, const uint64_t *slot)
{
    return jt_run_program(v, schema->programs[jt_kind_of(*slot)], slot);
}

/* ---- Objects and arrays ---------------------------------------------------------------------- */

static void report_missing_keys(jt_explainer *e, const jt_schema_rule *rule, const uint64_t *object)
{
    jt_validator *const v = e->v;
    /* The check for repeated keys fills the table of members, which the loop below reads. */
    if (!jt_has_distinct_keys(v, rule, object))
        return;
    for (size_t i = 0; i < rule->least && v->violations.count < e->most; i++) {
        const jt_str key = rule->names.names[i].text; /* the required ones come first */
        v->work -= 4 + (int64_t)(key.len / 8);
        if (!jt_members_find(&v->comparison.members, key))
            jt_report_missing_key(e, rule, key);
    }
}

/* For each member, `part` counts through the patterns, and then "properties" or the rest. */
static void explain_members(jt_explainer *e, jt_explained *f)
{
    jt_validator *const v = e->v;
    const jt_schema_rule *const rule = f->rule;
    if (f->child == 0 && f->part == 0)
        report_missing_keys(e, rule, f->slot);
    if (f->child == jt_tape_count(*f->slot)) {
        pass_rule(f);
        return;
    }
    const size_t i = f->child, part = f->part++;
    const jt_str key = jt_inline_key_at(jt_value_at(v->doc, f->slot), i);
    f->is_matched &= part > 0;
    if (part < rule->part_count) {
        if (jt_pattern_finds(v, rule->patterns[part], key)) {
            f->is_matched = true;
            enter_child(v, rule->parts[part], i);
        }
        return;
    }
    const jt_listed_name *const name = jt_find_name(&rule->names, v->seed, key);
    const jt_subschema *const schema = name && name->schema ? name->schema
                                       : f->is_matched      ? NULL
                                                            : rule->other;
    f->child++;
    f->part = 0;
    if (schema)
        enter_child(v, schema, i);
}

static void explain_children(jt_validator *v, jt_explained *f)
{
    const jt_schema_rule *const rule = f->rule;
    const size_t i = f->child++;
    const jt_subschema *const schema = i < rule->part_count ? rule->parts[i] : rule->other;
    if (i == jt_tape_count(*f->slot) || !schema)
        pass_rule(f);
    else if (rule->op == JT_DO_NAMES)
        enter_frame(v, schema, child_slot(v, f->slot, i) - v->doc->head.slot_words, JT_KEY_ITSELF,
                    i);
    else
        enter_child(v, schema, i);
}

static void explain_contains(jt_explainer *e, const jt_schema_rule *rule, const uint64_t *array)
{
    jt_validator *const v = e->v;
    size_t found = 0;
    v->work -= (int64_t)jt_tape_count(*array);
    for (jt_iter it = jt_inline_iterate(jt_value_at(v->doc, array));
         !v->failure && jt_inline_next(&it);)
        found += schema_holds(v, rule->other, it.value.slot_);
    if (found < rule->least || found > rule->most)
        jt_report_rule(e, rule, found);
}

/*
 * A subschema that fails evaluates nothing, so all its members would be reported again as unknown.
 * They are looked at only if the rest holds. `child` then counts their indices in v->pending.
 */
static void explain_unevaluated(jt_validator *v, jt_explained *f)
{
    enum { AT_THE_REST, AT_THE_MARKS };
    const jt_schema_rule *const rule = f->rule;
    const size_t stage = f->part++, count = jt_tape_count(*f->slot);
    if (stage == AT_THE_REST) {
        enter_same_value(v, rule->parts[0]);
    } else if (stage == AT_THE_MARKS) {
        const jt_instruction *const rest =
            rule->parts[0]->programs[jt_marked_kind(jt_kind_of(*f->slot))];
        const char *const is_marked =
            v->violations.count == f->earlier && jt_run_program(v, rest, f->slot)
                ? jt_take_marks(v, 0, count)
                : NULL;
        for (size_t i = is_marked ? count : 0, *index; i-- > 0;)
            if (!is_marked[i] && (index = jt_push(v, &v->pending, sizeof *index))) {
                *index = i;
                f->child++;
            }
    } else if (f->child-- > 0) {
        enter_child(v, rule->other, ((const size_t *)v->pending.items)[--v->pending.count]);
    } else {
        pass_rule(f);
    }
}

/* ---- Choices --------------------------------------------------------------------------------- */

/* How much of an object a branch seems to describe, by the members that its first rules name. */
static int64_t likeness_to_branch(jt_validator *v, const jt_subschema *branch,
                                  const uint64_t *object)
{
    enum { VALID_MEMBER = 3, KNOWN_MEMBER = 2, MISSING_MEMBER = -1, WRONG_CONSTANT = -8 };
    int64_t likeness = 0;
    for (const jt_instruction *at = branch->programs[JT_IS_OBJECT]; at;
         at = at->is_last ? NULL : at + 1) {
        v->work--;
        if (at->op != JT_DO_MEMBERS)
            continue;
        likeness += MISSING_MEMBER * (int64_t)at->rule->least;
        for (jt_iter it = jt_inline_iterate(jt_value_at(v->doc, object)); jt_inline_next(&it);) {
            const jt_listed_name *const name = jt_find_name(&at->rule->names, v->seed, it.key);
            v->work -= 1 + (int64_t)(it.key.len / 8);
            if (v->failure || !jt_has_work_left(v))
                return 0;
            if (!name)
                continue;
            const jt_schema_rule *first = name->schema ? name->schema->rules : NULL;
            first = first && first->op == JT_DO_TYPE ? first->next : first;
            const bool is_constant =
                first && first->op == JT_DO_ENUM && jt_size(first->constant) == 1;
            likeness -= name->is_required ? MISSING_MEMBER : 0;
            likeness += !name->schema || schema_holds(v, name->schema, it.value.slot_)
                            ? VALID_MEMBER
                        : is_constant ? WRONG_CONSTANT
                                      : KNOWN_MEMBER;
        }
    }
    return likeness;
}

/* Of branches that all fail, the one that was meant: the only one, or the most alike. */
static const jt_subschema *meant_branch(jt_validator *v, const jt_alternative *branches,
                                        const uint64_t *slot)
{
    if (!branches->next || !jt_tape_is_object(*slot))
        return branches->next ? NULL : branches->schema;
    const jt_subschema *best = NULL;
    int64_t most = INT64_MIN;
    for (const jt_alternative *b = branches; b; b = b->next) {
        const int64_t likeness = likeness_to_branch(v, b->schema, slot);
        best = likeness > most ? b->schema : likeness == most ? NULL : best;
        most = likeness > most ? likeness : most;
    }
    return best;
}

/* The instruction for this choice in a program, or NULL if planning made it needless. */
static const jt_instruction *instruction_of_choice(const jt_instruction *at,
                                                   const jt_schema_rule *rule)
{
    while (at && (at->op != JT_DO_CHOICE || at->rule != rule))
        at = at->is_last ? NULL : at + 1;
    return at;
}

static void explain_choice(jt_explainer *e, const jt_schema_rule *rule, const jt_explained *f)
{
    jt_validator *const v = e->v;
    const uint64_t *const slot = f->slot, *tag = NULL;
    const jt_value_kind kind = jt_kind_of(*slot);
    const jt_subschema *meant = NULL;
    size_t possible = 0, held = 0;
    v->work -= (int64_t)rule->part_count;
    for (size_t i = 0; i < rule->part_count; i++) {
        if (rule->parts[i]->programs[kind] != &jt_rejection) {
            meant = rule->parts[i];
            possible++;
        }
    }
    const jt_instruction *const at = instruction_of_choice(f->program, rule);
    const jt_alternative *const branches = at ? jt_branches_for(v, at, slot, &tag) : NULL;
    if (at && !branches && !v->failure) {
        size_t i = 0;
        while (child_slot(v, slot, i) != tag)
            i++;
        enter_child(v, NULL, i);
        jt_report_tag(e, rule, at->choice);
        return;
    }
    if (branches && !branches->next) {
        meant = branches->schema;
    } else if (possible > 1) {
        for (size_t i = 0; i < rule->part_count && !v->failure && (held == 0 || rule->most == 1);
             i++)
            held += schema_holds(v, rule->parts[i], slot);
        if (held > 0 && held <= rule->most)
            return;
        meant = held == 0 && branches ? meant_branch(v, branches, slot) : NULL;
    }
    if (meant)
        enter_same_value(v, meant);
    else
        jt_report_rule(e, rule, held);
}

/* ---- The walk -------------------------------------------------------------------------------- */

/* Takes one step with the rule at hand, which either moves the frame on or enters another. */
static void explain_rule(jt_explainer *e, jt_explained *f)
{
    jt_validator *const v = e->v;
    const jt_schema_rule *const rule = f->rule;
    const jt_value value = jt_value_at(v->doc, f->slot);
    if (rule->op == JT_DO_MEMBERS) {
        explain_members(e, f);
    } else if (rule->op == JT_DO_ITEMS || rule->op == JT_DO_NAMES) {
        explain_children(v, f);
    } else if (rule->op == JT_DO_UNEVALUATED) {
        explain_unevaluated(v, f);
    } else if (rule->op == JT_DO_ALL && f->part < rule->part_count) {
        enter_same_value(v, rule->parts[f->part++]);
    } else {
        pass_rule(f);
        if (rule->op == JT_DO_TYPE && !jt_value_satisfies(v, rule, f->slot)) {
            f->rule = NULL; /* after the wrong type, other faults would say nothing new */
            jt_report_rule(e, rule, 0);
        } else if ((rule->op <= JT_DO_UNIQUE && !jt_value_satisfies(v, rule, f->slot)) ||
                   (rule->op == JT_DO_NOT && schema_holds(v, rule->parts[0], f->slot))) {
            jt_report_rule(e, rule, 0);
        } else if (rule->op == JT_DO_CONTAINS) {
            explain_contains(e, rule, f->slot);
        } else if (rule->op == JT_DO_IF) {
            enter_same_value(v, rule->parts[schema_holds(v, rule->parts[0], f->slot) ? 1 : 2]);
        } else if (rule->op == JT_DO_CHOICE) {
            explain_choice(e, rule, f);
        } else if (rule->op == JT_DO_DEPENDENT) {
            v->work -= (int64_t)((uint64_t)jt_size(value) * (1 + rule->key.len / 32));
            if (jt_getn(value, rule->key.ptr, rule->key.len).slot_)
                enter_same_value(v, rule->parts[0]);
        }
    }
}

/* Searches the whole value for the member with the repeated key, and leaves frames to it. */
static void enter_repeated_member(jt_validator *v, const uint64_t *root)
{
    v->failure = JT_OK;
    v->frames.count = 0;
    enter_frame(v, NULL, root, JT_SAME_VALUE, 0);
    while (!v->failure && jt_top_frame(v)->slot != v->repeated) {
        jt_explained *const f = jt_top_frame(v);
        if (f->child < jt_inline_size(jt_value_at(v->doc, f->slot)))
            enter_child(v, NULL, f->child++);
        else
            v->frames.count--;
    }
}

jt_status jt_list_violations(jt_validator *v, const uint64_t *slot, size_t most)
{
    jt_explainer e = {v, most, {.pool = &v->texts}};
    jt_pool_recycle(&v->texts);
    v->frames.count = v->violations.count = v->pending.count = 0;
    v->work = jt_first_schema_steps(v->schema->max_work);
    v->may_get_more_work = !v->schema->max_work;
    if (!v->failure)
        enter_frame(v, v->schema->root, slot, JT_SAME_VALUE, 0);
    while (v->frames.count > 0 && v->violations.count < most && !v->failure &&
           jt_has_work_left(v)) {
        jt_explained *const f = jt_top_frame(v);
        v->work -= 4;
        if (!f->rule)
            v->frames.count--;
        else if (f->rule->kinds >> jt_kind_of(*f->slot) & 1)
            explain_rule(&e, f);
        else
            pass_rule(f);
    }
    if (v->failure == JT_ERR_DUPLICATE_KEY) {
        enter_repeated_member(v, slot);
        jt_report_repeated_key(&e);
    } else if (v->failure == JT_ERR_WORK_LIMIT) {
        v->failure = JT_OK;
        v->frames.count = 1;
        if (v->violations.count == 0)
            jt_report_unexplained(&e);
    }
    return v->failure ? v->failure : v->violations.count > 0 ? JT_ERR_INVALID : JT_ERR_INTERNAL;
}
