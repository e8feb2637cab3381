/* Random tables, built as the macros would build them, and texts for them. */
#include "struct/random_table.h"

#include <inttypes.h>

#include "struct/field.h"

enum { MOST_FIELDS = 600, MOST_UNIONS = 40, NAMES = 5, DEEPEST = 3 };

/* Short and long ones, ones that need escapes, and two that only their middles tell apart. */
static const char *const keys[] = {"a",
                                   "b",
                                   "id",
                                   "type",
                                   "name",
                                   "",
                                   "\xC3\xA9",
                                   "q\"\\",
                                   "a/~\n",
                                   "eight888",
                                   "created_at",
                                   "a_key_of_exactly_29_bytes_yes",
                                   "a_key_of_exactly_thirty_bytes_",
                                   "same_head_1_same_tail",
                                   "same_head_2_same_tail"};
static const char *const names[NAMES] = {"a", "card", NULL, "", "a_name_past_sixteen_bytes"};

static jt_field all_fields[MOST_FIELDS];
static const jt_field *all_cases[MOST_UNIONS][NAMES];
static size_t fields_taken, unions_taken;
static bool has_pointers;

/* Stores what it sees, even of a value that it then refuses. */
static jt_status decode_size(jt_value v, void *member, void *context)
{
    (void)context;
    jt_range span = {0};
    jt_span(v, &span);
    const uint16_t seen[] = {(uint16_t)jt_size(v), (uint16_t)span.offset, (uint16_t)jt_type_of(v)};
    memcpy(member, seen, sizeof seen);
    return jt_size(v) % 4 == 3 ? JT_ERR_RANGE : JT_OK;
}

static const jt_custom sized = {decode_size, NULL, "a size that is not 3 past a four", NULL};

static size_t take_bytes(rng *r, size_t *size, size_t bytes)
{
    const size_t offset = *size + (rng_one_in(r, 4) ? rng_below(r, 9) : 0);
    *size = offset + bytes + (rng_one_in(r, 60) ? 5000 : 0); /* a large struct is journaled apart */
    return offset;
}

static jt_storage random_integer(rng *r, uint32_t signed_kind)
{
    jt_storage s = {.kind_ = signed_kind + rng_one_in(r, 2), .size_ = 1u << rng_below(r, 4)};
    if (signed_kind == JT_KIND_SIGNED_ && rng_one_in(r, 4)) {
        s.has_range_ = 1;
        s.min_ = (int64_t)rng_below(r, 3) - (jt_storage_is_signed(&s) ? 2 : 0);
        s.max_ = 2 + (int64_t)rng_below(r, s.size_ == 1 ? 126 : 300);
    }
    return s;
}

static jt_storage enum_storage(size_t size)
{
    return (jt_storage){.kind_ = JT_KIND_ENUM_,
                        .has_range_ = true,
                        .size_ = size,
                        .max_ = NAMES - 1,
                        .table_ = names};
}

static const jt_field *random_fields(rng *r, size_t depth, size_t *size, bool is_case, size_t *key);

static jt_storage random_storage(rng *r, size_t depth)
{
    const bool may_nest = depth < DEEPEST && fields_taken < MOST_FIELDS / 2;
    switch (rng_below(r, may_nest ? 15 : 11)) {
    case 0:
        return random_integer(r, JT_KIND_QUOTED_SIGNED_);
    case 1:
        return (jt_storage){.kind_ = JT_KIND_DOUBLE_, .size_ = sizeof(double)};
    case 2:
        return (jt_storage){.kind_ = JT_KIND_FLOAT_, .size_ = sizeof(float)};
    case 3:
        return (jt_storage){.kind_ = JT_KIND_BOOL_, .size_ = sizeof(bool)};
    case 4:
    case 5:
        return (jt_storage){.kind_ = JT_KIND_STR_, .size_ = sizeof(jt_str)};
    case 6:
        return (jt_storage){.kind_ = JT_KIND_CHARS_, .size_ = rng_one_in(r, 8) ? 4200 : 100};
    case 7:
        return enum_storage(1u << rng_below(r, 4));
    case 8:
        return rng_one_in(r, 2)
                   ? (jt_storage){.kind_ = JT_KIND_VALUE_, .size_ = sizeof(jt_value)}
                   : (jt_storage){.kind_ = JT_KIND_CUSTOM_, .size_ = 6, .table_ = &sized};
    case 9:
    case 10:
        return random_integer(r, JT_KIND_SIGNED_);
    default: {
        jt_storage s = {.kind_ = JT_KIND_STRUCT_, .size_ = 1};
        size_t key = rng_below(r, JT_COUNT_OF(keys));
        s.table_ = random_fields(r, depth + 1, &s.size_, false, &key);
        return s;
    }
    }
}

/* A field that leads back to `self` gets its sizes once that table is complete. */
static jt_field random_field(rng *r, size_t depth, size_t *size, const char *key,
                             const jt_field *self)
{
    jt_field f = {.key_ = key, .value_ = random_storage(r, depth)};
    f.presence_.need_ = (jt_need_)rng_below(r, 4);
    const size_t form = rng_below(r, 12);
    const bool is_array = form < 2, is_list = form == 2 || form == 3, is_map = form == 4;
    const bool is_pointer = form == 5 && key;
    if (jt_field_has_flag(&f))
        f.presence_.flag_offset_ = take_bytes(r, size, 1);
    if (is_list || is_map || form == 0) {
        f.count_ = random_integer(r, JT_KIND_SIGNED_);
        f.count_.min_ = f.count_.min_ < 0 ? 0 : f.count_.min_;
        f.count_.offset_ = take_bytes(r, size, f.count_.size_);
    }
    if (!is_list && !is_map && !is_pointer) {
        const bool is_long = form == 0 && f.value_.size_ < 200 && rng_one_in(r, 6);
        const size_t count = !is_array ? 1 : is_long ? 300 : 3;
        f.value_.offset_ = take_bytes(r, size, f.value_.size_ * count);
        if (is_array) {
            f.form_ = JT_FORM_ARRAY_;
            f.array_.capacity_ = count;
            f.array_.end_offset_ = f.value_.offset_ + f.value_.size_ * count;
            f.count_.max_ = (int64_t)jt_min((size_t)f.count_.max_, count);
        }
        return f;
    }
    has_pointers = true;
    if (self && !is_map && f.presence_.need_ != JT_NEED_REQUIRED_ && rng_one_in(r, 3))
        f.value_ = (jt_storage){.kind_ = JT_KIND_STRUCT_, .table_ = self};
    f.form_ = is_list ? JT_FORM_LIST_ : is_pointer ? JT_FORM_POINTER_ : JT_FORM_MAP_;
    f.pointer_.offset_ = take_bytes(r, size, sizeof(void *));
    f.pointer_.item_size_ = f.value_.size_ + (is_map ? sizeof(jt_str) : 0);
    f.pointer_.name_offset_ = is_map ? f.value_.size_ : 0;
    return f;
}

/* The cases share their bytes, as the members of a C union do. */
static void make_union(rng *r, jt_field *f, size_t depth, size_t *size, size_t key)
{
    const jt_field **const cases = all_cases[unions_taken++];
    *f = (jt_field){.key_ = f->key_,
                    .form_ = JT_FORM_UNION_,
                    .value_ = enum_storage(2),
                    .cases_ = {cases, NAMES - rng_below(r, 2)}};
    f->value_.offset_ = take_bytes(r, size, 2);
    const size_t start = *size;
    for (size_t i = 0; i < NAMES; i++) {
        size_t end = start, own_key = key;
        const bool has_fields = names[i] && !rng_one_in(r, 4);
        cases[i] = has_fields ? random_fields(r, depth + 1, &end, true, &own_key) : NULL;
        *size = jt_max(*size, end);
    }
}

static const jt_field *random_fields(rng *r, size_t depth, size_t *size, bool is_case, size_t *key)
{
    const bool is_whole = !is_case && rng_one_in(r, 8);
    const size_t count = is_whole ? 1 : rng_below(r, 6) + (depth == 0);
    jt_field *const fields = all_fields + fields_taken;
    fields_taken += count + 1;
    const size_t tag =
        is_case || is_whole || unions_taken == MOST_UNIONS || fields_taken > MOST_FIELDS / 2
            ? count
            : rng_below(r, 4 * count + 1);
    for (size_t i = 0; i < count; i++) {
        *key += !rng_one_in(r, 100); /* two fields may have one key */
        const char *const name = is_whole ? NULL : keys[*key % JT_COUNT_OF(keys)];
        fields[i] =
            random_field(r, i == tag ? DEEPEST : depth, size, name, is_case ? NULL : fields);
        /* Or two keys one member. Not a struct: two cases would leave pointers that none follows.
         */
        if (i > 0 && i != tag && i - 1 != tag && rng_one_in(r, 30) &&
            !jt_field_has_flag(&fields[i - 1]) && fields[i - 1].value_.kind_ != JT_KIND_STRUCT_) {
            fields[i] = fields[i - 1];
            fields[i].key_ = name;
        }
    }
    if (tag < count)
        make_union(r, &fields[tag], depth, size, *key);
    for (size_t i = 0; i < count; i++)
        if (fields[i].value_.table_ == fields)
            fields[i].pointer_.item_size_ = fields[i].value_.size_ = *size;
    fields[count] = (jt_field){.value_.kind_ = !is_whole && rng_one_in(r, 4) ? JT_KIND_STRICT_END_
                                                                             : JT_KIND_END_};
    return fields;
}

described random_table(rng *r)
{
    fields_taken = unions_taken = 0;
    has_pointers = false;
    size_t size = 1, key = rng_below(r, JT_COUNT_OF(keys));
    const jt_field *const fields = random_fields(r, 0, &size, false, &key);
    return (described){fields, size, has_pointers};
}

/* ---- Texts ----------------------------------------------------------------------------------- */

typedef struct author {
    rng *r;
    const text *guest;
    text *out;
    size_t space_odds, budget;
} author;

static void add_mark(const author *a, const char *mark)
{
    static const char *const spaces[] = {" ", "\n  ", "\t", "\r\n",
                                         "                                  "};
    if (rng_one_in(a->r, a->space_odds))
        text_add(a->out, RNG_PICK(a->r, spaces));
    text_add(a->out, mark);
    if (rng_one_in(a->r, a->space_odds))
        text_add(a->out, RNG_PICK(a->r, spaces));
}

static void add_name(const author *a, const char *name)
{
    text_add(a->out, "\"");
    for (const uint8_t *p = (const uint8_t *)name; *p; p++)
        if (*p < ' ' || *p == '"' || *p == '\\' || (*p < 0x80 && rng_one_in(a->r, 40)))
            text_printf(a->out, "\\u%04x", *p);
        else
            text_add_byte(a->out, *p);
    text_add(a->out, "\"");
}

static void add_integer(const author *a, const jt_storage *s)
{
    const jt_bounds bounds = jt_storage_bounds(s);
    const uint64_t span = (uint64_t)(bounds.max - bounds.min), bits = rng_next(a->r);
    const uint64_t drawn = bits >> rng_below(a->r, 64);
    jt_wide value = rng_one_in(a->r, 2) ? bounds.max - jt_min(drawn % 3, span)
                                        : bounds.min + jt_min(drawn, span);
    value = jt_is_within(drawn, bounds) && rng_one_in(a->r, 2) ? drawn : value;
    value += rng_one_in(a->r, 40);
    const char *const quote = jt_storage_is_quoted(s) && !rng_one_in(a->r, 3) ? "\"" : "";
    text_printf(a->out, "%s%s%" PRIu64 "%s%s", quote, value < 0 ? "-" : "",
                (uint64_t)(value < 0 ? -value : value), rng_one_in(a->r, 20) ? ".0" : "", quote);
}

static void add_struct(author *a, const jt_field *fields);

static void add_element(author *a, const jt_storage *s)
{
    static const char *const floats[] = {
        "7.038531e-26", "16777217", "16777217.0000000001", "19.90",
        "-0",           "0.5",      "1152921573326323713", "-12.345678"};
    if (a->guest && rng_one_in(a->r, 12))
        text_append(a->out, a->guest->bytes, a->guest->len);
    else if (jt_storage_is_integer(s))
        add_integer(a, s);
    else if (s->kind_ == JT_KIND_STRUCT_)
        add_struct(a, s->table_);
    else if (s->kind_ == JT_KIND_BOOL_)
        text_add(a->out, rng_one_in(a->r, 2) ? "true" : "false");
    else if (s->kind_ == JT_KIND_ENUM_)
        add_name(a, names[rng_below(a->r, 2) + 3 * rng_below(a->r, 2)]);
    else if (s->kind_ == JT_KIND_STR_ || s->kind_ == JT_KIND_CHARS_)
        rng_one_in(a->r, 2) ? generate_string(a->r, a->out) : add_name(a, RNG_PICK(a->r, keys));
    else if (s->kind_ == JT_KIND_DOUBLE_ || s->kind_ == JT_KIND_FLOAT_)
        rng_one_in(a->r, 3) ? generate_number(a->r, a->out)
                            : text_add(a->out, RNG_PICK(a->r, floats));
    else
        rng_one_in(a->r, 2) ? generate_scalar(a->r, a->out) : generate_json(a->r, 30, a->out);
}

static void add_field(author *a, const jt_field *f)
{
    const jt_form_ form = f->form_;
    if (form == JT_FORM_SINGLE_ || form == JT_FORM_POINTER_) {
        add_element(a, &f->value_);
        return;
    }
    const jt_bounds bounds = jt_count_bounds(f);
    const size_t wanted = a->budget ? rng_below(a->r, rng_one_in(a->r, 8) ? 40 : 4) : 0;
    const size_t least = a->budget || form == JT_FORM_ARRAY_ ? (size_t)bounds.min : 0;
    const size_t count = jt_max(jt_min(wanted, (size_t)bounds.max), least);
    add_mark(a, form == JT_FORM_MAP_ ? "{" : "[");
    for (size_t i = 0; i < count; i++) {
        a->budget -= a->budget > 0;
        add_mark(a, i ? "," : "");
        if (form == JT_FORM_MAP_) {
            text_printf(a->out, "\"k%zu\"", rng_one_in(a->r, 20) ? 0 : i);
            add_mark(a, ":");
        }
        add_element(a, &f->value_);
    }
    add_mark(a, form == JT_FORM_MAP_ ? "}" : "]");
}

/* Adds a table's fields to the `count` members, some left out and a few twice. */
static size_t choose_members(author *a, const jt_field *f, const jt_field **members, size_t count,
                             bool *strict)
{
    for (; !jt_field_is_end(f); f++) {
        if (f->presence_.need_ == JT_NEED_REQUIRED_ || (a->budget && !rng_one_in(a->r, 4)))
            members[count++] = f;
        if (a->budget && rng_one_in(a->r, 80))
            members[count++] = f;
    }
    *strict |= f->value_.kind_ == JT_KIND_STRICT_END_;
    return count;
}

static void add_struct(author *a, const jt_field *fields)
{
    a->budget -= a->budget > 0;
    if (jt_table_is_whole_value(fields)) {
        if (fields->presence_.need_ != JT_NEED_REQUIRED_ && rng_one_in(a->r, 6))
            text_add(a->out, "null");
        else
            add_field(a, fields);
        return;
    }
    const jt_field *members[32];
    const size_t choice = rng_below(a->r, 2) + 3 * rng_below(a->r, 2);
    bool strict = false;
    size_t count = choose_members(a, fields, members, 0, &strict);
    for (const jt_field *f = fields; !jt_field_is_end(f); f++)
        if (f->form_ == JT_FORM_UNION_ && jt_union_case(f, choice))
            count = choose_members(a, jt_union_case(f, choice), members, count, &strict);
    for (size_t i = !strict || rng_one_in(a->r, 20) ? rng_below(a->r, 3) : 0; i > 0; i--)
        members[count++] = NULL;

    const bool shuffles = rng_one_in(a->r, 2);
    add_mark(a, "{");
    for (size_t i = 0; i < count; i++) {
        const size_t other = i + (shuffles ? rng_below(a->r, count - i) : 0);
        const jt_field *const f = members[other];
        members[other] = members[i];
        add_mark(a, i ? "," : "");
        f ? add_name(a, f->key_) : text_printf(a->out, "\"other%zu\"", rng_below(a->r, 20));
        add_mark(a, ":");
        if (!f)
            add_element(a, &(jt_storage){.kind_ = JT_KIND_VALUE_});
        else if (f->form_ == JT_FORM_UNION_)
            add_name(a, names[choice]);
        else if (f->presence_.need_ != JT_NEED_REQUIRED_ && rng_one_in(a->r, 6))
            text_add(a->out, "null");
        else
            add_field(a, f);
    }
    add_mark(a, "}");
}

void generate_for_table(rng *r, const jt_field *fields, const text *guest, text *out)
{
    author a = {r, guest, out, rng_one_in(r, 2) ? SIZE_MAX : 3, 50};
    add_struct(&a, fields);
}
