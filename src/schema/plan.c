/*
 * From rules to programs. A subschema is planned after the parts that it applies to the same value,
 * so what those always or never accept is known, and short programs are copied into their callers.
 */
#include "os/grow.h"
#include "schema/compiler.h"

const jt_instruction jt_rejection = {JT_DO_REJECT, .is_last = true, .is_simple = true};

#ifdef JT_TINY
enum { MOST_COPIED_INSTRUCTIONS = 2 };
#else
enum { MOST_COPIED_INSTRUCTIONS = 8 };
#endif

typedef struct schema_planner {
    jt_compiler *c;
    jt_choice *choices_to_tag;

    /* The program at hand. */
    jt_value_kind kind, plain_kind; /* these differ if it marks */
    bool rejects;
    const jt_instruction *only_part; /* the program that it is so far a mere copy of, or NULL */
    jt_instruction *code;
    size_t len, capacity;
} schema_planner;

/* ---- One program ----------------------------------------------------------------------------- */

static bool emit_instruction(schema_planner *p, jt_instruction instruction)
{
    if (p->len == p->capacity) {
        jt_instruction *const code = jt_grow(p->c->heap, p->code, NULL, sizeof *code, &p->capacity);
        if (!code)
            return jt_fail_for_memory(p->c);
        p->code = code;
    }
    instruction.is_last = false;
    instruction.marks = p->kind != p->plain_kind;
    p->code[p->len++] = instruction;
    p->only_part = NULL;
    return true;
}

static bool emit_schema_op(schema_planner *p, jt_schema_op op, const jt_schema_rule *rule,
                           const jt_instruction *then)
{
    return emit_instruction(p, (jt_instruction){(uint8_t)op, .rule = rule, .then = then});
}

static bool emit_rejection_if(schema_planner *p, bool rejects)
{
    p->rejects |= rejects;
    return true;
}

/* Makes another program a part of this one. */
static bool emit_program(schema_planner *p, const jt_instruction *program)
{
    if (!program || program == &jt_rejection)
        return emit_rejection_if(p, program != NULL);
    const bool is_first = p->len == 0;
    size_t len = 1;
    while (len <= MOST_COPIED_INSTRUCTIONS && !program[len - 1].is_last)
        len++;
    if (len > MOST_COPIED_INSTRUCTIONS && !emit_schema_op(p, JT_DO_ALL, NULL, program))
        return false;
    for (size_t i = 0; len <= MOST_COPIED_INSTRUCTIONS && i < len; i++)
        if (!emit_instruction(p, program[i]))
            return false;
    p->only_part = is_first ? program : NULL;
    return true;
}

static const jt_instruction *program_of_part(const schema_planner *p, const jt_schema_rule *rule,
                                             size_t i)
{
    return rule->parts[i] ? rule->parts[i]->programs[p->kind] : NULL;
}

static bool emit_conditional(schema_planner *p, const jt_schema_rule *rule)
{
    const jt_instruction *const test = program_of_part(p, rule, 0);
    const jt_instruction resume = {JT_RESUME_IF, .then = program_of_part(p, rule, 1),
                                   .otherwise = program_of_part(p, rule, 2)};
    if (!test || test == &jt_rejection)
        return emit_program(p, test ? resume.otherwise : resume.then);
    if (!resume.then && !resume.otherwise && p->kind == p->plain_kind)
        return true;
    return emit_schema_op(p, JT_DO_IF, rule, test) && emit_instruction(p, resume);
}

static bool add_branch(jt_compiler *c, const jt_alternative **list, jt_alternative branch)
{
    jt_alternative *const added = jt_take_zeroed(c, &c->kept, sizeof *added);
    if (!added)
        return false;
    *added = (jt_alternative){branch.program, branch.schema, *list};
    *list = added;
    return true;
}

static bool emit_choice(schema_planner *p, const jt_schema_rule *rule)
{
    size_t possible = 0, certain = 0;
    const jt_instruction *last = &jt_rejection;
    for (size_t i = 0; i < rule->part_count; i++) {
        const jt_instruction *const program = program_of_part(p, rule, i);
        possible += program != &jt_rejection;
        certain += !program;
        last = program == &jt_rejection ? last : program;
    }
    if (possible <= 1)
        return emit_program(p, last);
    if (certain > rule->most || (certain > 0 && rule->most > 1 && p->kind == p->plain_kind))
        return emit_rejection_if(p, certain > rule->most);

    jt_choice *const choice = jt_take_zeroed(p->c, &p->c->kept, sizeof *choice);
    if (!choice)
        return false;
    for (size_t i = rule->part_count; i-- > 0;) {
        const jt_alternative branch = {program_of_part(p, rule, i), rule->parts[i], NULL};
        if (branch.program != &jt_rejection && !add_branch(p->c, &choice->branches, branch))
            return false;
    }
    if (p->plain_kind == JT_IS_OBJECT) {
        choice->next_to_tag = p->choices_to_tag;
        p->choices_to_tag = choice;
    }
    return emit_instruction(p, (jt_instruction){JT_DO_CHOICE, .rule = rule, .choice = choice}) &&
           emit_schema_op(p, JT_RESUME_CHOICE, rule, NULL);
}

/* An instruction that runs a program, and the one that it comes back to. */
static bool emit_pair(schema_planner *p, const jt_schema_rule *rule, jt_schema_op resume,
                      const jt_instruction *then)
{
    return emit_schema_op(p, rule->op, rule, then) && emit_schema_op(p, resume, rule, NULL);
}

static bool emit_rule(schema_planner *p, const jt_schema_rule *rule)
{
    const jt_value_kind kind = p->plain_kind;
    const bool marks = p->kind != kind;
    const jt_instruction *inner;
    switch (rule->op) {
    case JT_DO_TYPE:
        if (kind == JT_IS_DOUBLE && (rule->types & JT_NUMBERS) == 1 << JT_IS_INTEGER)
            return emit_schema_op(p, JT_DO_TYPE, rule, NULL);
        return emit_rejection_if(p, !(rule->types >> kind & 1));
    case JT_DO_ENUM:
        if (!(rule->types >> kind & 1) || kind == JT_IS_NULL || JT_BOOLEANS >> kind & 1)
            return emit_rejection_if(p, !(rule->types >> kind & 1));
        return emit_schema_op(p, JT_DO_ENUM, rule, NULL);
    case JT_DO_MEMBERS:
        return emit_schema_op(p, JT_DO_MEMBERS, rule, NULL) &&
               (!marks || emit_schema_op(p, JT_DO_MARK, rule, NULL));
    case JT_DO_ITEMS:
        return (!marks || emit_schema_op(p, JT_DO_MARK, rule, NULL)) &&
               emit_pair(p, rule, JT_RESUME_ITEMS, NULL);
    case JT_DO_CONTAINS:
        return emit_pair(p, rule, JT_RESUME_CONTAINS, NULL);
    case JT_DO_ALL:
        for (size_t i = 0; i < rule->part_count; i++)
            if (!emit_program(p, program_of_part(p, rule, i)))
                return false;
        return true;
    case JT_DO_DEPENDENT:
        inner = program_of_part(p, rule, 0);
        return !inner || emit_schema_op(p, JT_DO_DEPENDENT, rule, inner);
    case JT_DO_NOT:
        inner = rule->parts[0]->programs[kind];
        return !inner || inner == &jt_rejection ? emit_rejection_if(p, !inner)
                                                : emit_pair(p, rule, JT_RESUME_NOT, inner);
    case JT_DO_IF:
        return emit_conditional(p, rule);
    case JT_DO_CHOICE:
        return emit_choice(p, rule);
    case JT_DO_UNEVALUATED:
        inner = rule->parts[0]->programs[jt_marked_kind(kind)];
        return inner == &jt_rejection ? emit_rejection_if(p, true)
                                      : emit_pair(p, rule, JT_RESUME_UNEVALUATED, inner);
    default:
        return emit_schema_op(p, rule->op, rule, NULL);
    }
}

static bool plan_program(schema_planner *p, jt_subschema *schema, jt_value_kind kind)
{
    p->kind = kind;
    p->plain_kind = kind == JT_IS_MARKED_ARRAY    ? JT_IS_ARRAY
                    : kind == JT_IS_MARKED_OBJECT ? JT_IS_OBJECT
                                                  : kind;
    p->rejects = false;
    p->only_part = NULL;
    p->len = 0;
    for (const jt_schema_rule *rule = schema->rules; rule && !p->rejects; rule = rule->next)
        if (rule->kinds >> p->plain_kind & 1 && !emit_rule(p, rule))
            return false;
    if (p->rejects || p->only_part || p->len == 0) {
        schema->programs[kind] = p->rejects ? &jt_rejection : p->only_part;
        return true;
    }
    jt_instruction *const code = jt_take_zeroed(p->c, &p->c->kept, p->len * sizeof *code);
    if (!code)
        return false;
    p->code[p->len - 1].is_last = true;
    bool is_simple = kind < JT_IS_ARRAY;
    for (size_t i = p->len; i-- > 0;)
        p->code[i].is_simple = is_simple = is_simple && p->code[i].op <= JT_DO_FORMAT;
    schema->programs[kind] = memcpy(code, p->code, p->len * sizeof *code);
    return true;
}

/* ---- The order of planning ------------------------------------------------------------------- */

/* The next part that it applies to the same value, or NULL. */
static jt_pending_schema *next_part_in_place(jt_pending_schema *s)
{
    for (; s->rule; s->rule = s->rule->next, s->part = 0)
        while (s->rule->op >= JT_DO_ALL && s->part < s->rule->part_count)
            if (s->rule->parts[s->part++])
                return (jt_pending_schema *)s->rule->parts[s->part - 1];
    return NULL;
}

static bool plan_with_its_parts(schema_planner *p, jt_pending_schema *s)
{
    const jt_value_kind end = p->c->needs_marks ? JT_VALUE_KINDS : JT_IS_MARKED_ARRAY;
    while (s && s->state != JT_PLANNED) {
        if (s->state == JT_UNPLANNED)
            s->rule = s->schema.rules;
        s->state = JT_BEING_PLANNED;
        jt_pending_schema *const part = next_part_in_place(s);
        if (!part) {
            for (jt_value_kind kind = JT_IS_NULL; kind < end; kind++)
                if (!plan_program(p, &s->schema, kind))
                    return false;
            s->state = JT_PLANNED;
            s = s->caller;
        } else if (part->state == JT_UNPLANNED) {
            part->caller = s;
            s = part;
        } else if (part->state == JT_BEING_PLANNED) {
            return jt_fail_compiling(p->c, JT_ERR_SCHEMA, part->place,
                                     "references lead back to this schema for the same value, so "
                                     "validating would never end");
        }
    }
    return true;
}

/* ---- Tags ------------------------------------------------------------------------------------ */

/*
 * Only the first instructions of a program are searched, and no program that they run. So the
 * search for a tag takes linear time. One that it misses only means trying more branches.
 */
enum { MOST_SEARCHED_INSTRUCTIONS = 8, MOST_TAG_CANDIDATES = 8 };

/* The next instruction with this op from *at on, or NULL. */
static const jt_schema_rule *next_rule_in(const jt_instruction *program, size_t *at,
                                          jt_schema_op op)
{
    while (program && *at < MOST_SEARCHED_INSTRUCTIONS && (*at == 0 || !program[*at - 1].is_last))
        if (program[(*at)++].op == op)
            return program[*at - 1].rule;
    return NULL;
}

/* The only strings that a member may have, or NULL if no list of them is found. */
static const jt_name_table *strings_allowed_for(const jt_listed_name *key)
{
    size_t at = 0;
    const jt_schema_rule *const rule =
        key && key->schema ? next_rule_in(key->schema->programs[JT_IS_STRING], &at, JT_DO_ENUM)
                           : NULL;
    return rule ? &rule->names : NULL;
}

static const jt_name_table *tags_of_branch(schema_planner *p, const jt_alternative *branch,
                                           jt_str tag)
{
    const jt_name_table *tags = NULL;
    size_t at = 0;
    for (const jt_schema_rule *rule;
         !tags && (rule = next_rule_in(branch->program, &at, JT_DO_MEMBERS));) {
        p->c->work -= 1 + (int64_t)(tag.len / 8);
        tags = strings_allowed_for(jt_find_name(&rule->names, p->c->schema->seed, tag));
    }
    return tags;
}

/* Takes the key that the most branches restrict, with the fewest strings. Returns their count. */
static size_t choose_tag(schema_planner *p, jt_choice *choice)
{
    size_t tried = 0, best_branches = 2, best_strings = SIZE_MAX;
    for (const jt_alternative *from = choice->branches; from && p->c->work >= 0;
         from = from->next) {
        size_t at = 0;
        for (const jt_schema_rule *rule;
             (rule = next_rule_in(from->program, &at, JT_DO_MEMBERS));) {
            for (size_t i = 0; i < rule->names.count && tried < MOST_TAG_CANDIDATES; i++) {
                const jt_listed_name *const key = &rule->names.names[i];
                p->c->work--;
                if (!strings_allowed_for(key))
                    continue;
                size_t branches = 0, strings = 0;
                for (const jt_alternative *b = choice->branches; b; b = b->next) {
                    const jt_name_table *const tags = tags_of_branch(p, b, key->text);
                    branches += tags != NULL;
                    strings += tags ? tags->count : 0;
                }
                tried++;
                if (branches > best_branches ||
                    (branches == best_branches && strings < best_strings)) {
                    choice->tag = key->text;
                    best_branches = branches;
                    best_strings = strings;
                }
            }
        }
    }
    return best_strings;
}

/* The list for each string ends in the branches that take any. */
static bool tag_choice(schema_planner *p, jt_choice *choice)
{
    jt_compiler *const c = p->c;
    const size_t strings = choose_tag(p, choice);
    if (!choice->tag.ptr)
        return jt_spend_compiling(c, 0);
    if (!jt_start_names(c, &choice->by_tag, strings))
        return false;
    for (const jt_alternative *b = choice->branches; b; b = b->next)
        if (!tags_of_branch(p, b, choice->tag) && !add_branch(c, &choice->untagged, *b))
            return false;
    for (const jt_alternative *b = choice->branches; b; b = b->next) {
        const jt_name_table *const tags = tags_of_branch(p, b, choice->tag);
        for (size_t i = 0; tags && i < tags->count; i++) {
            jt_listed_name *const name = jt_add_name(c, &choice->by_tag, tags->names[i].text);
            name->branches = name->branches ? name->branches : choice->untagged;
            if (!jt_spend_compiling(c, name->text.len / 8) || !add_branch(c, &name->branches, *b))
                return false;
        }
    }
    return true;
}

bool jt_plan_programs(jt_compiler *c)
{
    schema_planner p = {.c = c};
    bool is_planned = true;
    for (jt_pending_schema *s = c->first; s && is_planned; s = s->next)
        is_planned = plan_with_its_parts(&p, s);
    for (jt_choice *choice = p.choices_to_tag; choice && is_planned; choice = choice->next_to_tag)
        is_planned = tag_choice(&p, choice);
    jt_release_array(c->heap, p.code, NULL, sizeof *p.code, p.capacity);
    return is_planned;
}
