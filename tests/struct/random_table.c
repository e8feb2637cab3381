/* Random tables, built as the macros would build them, and texts for them. */

#include <inttypes.h>
#include <math.h>

#include "struct/field.h"
#include "struct/random_table.h"
#include "support/must.h"

enum { MOST_FIELDS = 900, MOST_UNIONS = 40, NAMES = 5, DEEPEST = 3 };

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
static const jt_field *all_cases[MOST_UNIONS][NAMES + 1];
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

/* The same, by way of the region's memory. */
static jt_status decode_size_in(jt_region *region, jt_value v, void *member, void *context)
{
    uint8_t *const bytes = jt_region_allocate(region, 40);
    if (!bytes)
        return JT_ERR_NO_MEMORY;
    MUST((uintptr_t)bytes % 16 == 0 && !bytes[0] && !bytes[39]);
    memset(bytes, 0xEE, 40);
    return decode_size(v, member, context);
}

static jt_status encode_size(jt_writer *w, const void *member, void *context)
{
    (void)member, (void)context;
    jt_write_begin_array(w);
    jt_write_string(w, "<\xC3\xA9>");
    return jt_write_end_array(w);
}

static const jt_custom sized[] = {
    {decode_size, encode_size, "a size that is not 3 past a four", NULL, NULL},
    {NULL, encode_size, "a size that is not 3 past a four", NULL, decode_size_in}};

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

static jt_storage random_enum(rng *r)
{
    jt_storage s = enum_storage(1u << rng_below(r, 4));
    if (rng_one_in(r, 3)) {
        s.kind_ = JT_KIND_OPEN_ENUM_;
        s.size_ = sizeof(jt_open_enum);
    }
    return s;
}

static jt_storage random_real(rng *r, bool is_float)
{
    static const double lows[] = {-HUGE_VAL, -13, 0}, highs[] = {0.5, 16777216, HUGE_VAL};
    jt_storage s = {.kind_ = is_float ? JT_KIND_FLOAT_ : JT_KIND_DOUBLE_,
                    .size_ = is_float ? 4 : 8};
    if (rng_one_in(r, 4)) {
        s.kind_ = is_float ? JT_KIND_PROTO_FLOAT_ : JT_KIND_PROTO_DOUBLE_;
    } else if (rng_one_in(r, 5)) {
        s.has_range_ = true;
        s.low_ = RNG_PICK(r, lows);
        s.high_ = RNG_PICK(r, highs);
    }
    return s;
}

static jt_storage random_text(rng *r, uint32_t kind, size_t size)
{
    const bool has_range = rng_one_in(r, 6);
    return (jt_storage){.kind_ = kind,
                        .size_ = size,
                        .has_range_ = has_range,
                        .min_ = has_range * (int64_t)rng_below(r, 3),
                        .max_ = has_range * (int64_t)(2 + rng_below(r, 40))};
}

typedef enum table_role { FOR_STRUCT, FOR_CASE, FOR_CASE_OF_KEEPING_TABLE } table_role;

static const jt_field *random_fields(rng *r, size_t depth, size_t *size, table_role role,
                                     size_t *key);

static jt_storage random_storage(rng *r, size_t depth)
{
    const bool may_nest = depth < DEEPEST && fields_taken < MOST_FIELDS / 3;
    switch (rng_below(r, may_nest ? 15 : 11)) {
    case 0:
        return random_integer(r, JT_KIND_QUOTED_SIGNED_);
    case 1:
    case 2:
        return random_real(r, rng_one_in(r, 2));
    case 3:
        return (jt_storage){.kind_ = JT_KIND_BOOL_, .size_ = sizeof(bool)};
    case 4:
    case 5:
        return random_text(r, JT_KIND_STR_, sizeof(jt_str));
    case 6:
        return random_text(r, JT_KIND_CHARS_, rng_one_in(r, 8) ? 4200 : 100);
    case 7:
        return random_enum(r);
    case 8: {
        const size_t way = rng_below(r, 5);
        has_pointers |= way == 1;
        return way < 2 ? (jt_storage){.kind_ = JT_KIND_CUSTOM_, .size_ = 6, .table_ = &sized[way]}
                       : (jt_storage){.kind_ = JT_KIND_VALUE_, .size_ = sizeof(jt_value)};
    }
    case 9:
    case 10:
        return random_integer(r, JT_KIND_SIGNED_);
    default: {
        jt_storage s = {.kind_ = JT_KIND_STRUCT_, .size_ = 1};
        size_t key = rng_below(r, JT_COUNT_OF(keys));
        s.table_ = random_fields(r, depth + 1, &s.size_, FOR_STRUCT, &key);
        return s;
    }
    }
}

static bool is_whole_struct(const jt_storage *s)
{
    return s->kind_ == JT_KIND_STRUCT_ && jt_table_is_whole_value(s->table_);
}

/* A field that leads back to `self` gets its sizes once that table is complete. */
static jt_field random_field(rng *r, size_t depth, size_t *size, const char *key,
                             const jt_field *self)
{
    jt_field f = {.key_ = key, .value_ = random_storage(r, depth)};
    enum { ABSENT = JT_MAY_BE_ABSENT_, NUL = JT_MAY_BE_NULL_, FLAG = JT_HAS_FLAG_ };
    static const uint32_t rules[] = {0,
                                     0,
                                     0,
                                     NUL,
                                     NUL | FLAG,
                                     ABSENT,
                                     ABSENT | FLAG,
                                     ABSENT | NUL,
                                     ABSENT | NUL,
                                     ABSENT | NUL | FLAG,
                                     ABSENT | NUL | JT_HAS_STATE_};
    f.presence_.rules_ = RNG_PICK(r, rules);
    if (f.value_.kind_ == JT_KIND_VALUE_ && jt_field_may_be_absent(&f))
        f.presence_.rules_ |= NUL;
    const size_t form = rng_below(r, 12);
    const bool is_array = form < 2, is_list = form == 2 || form == 3, is_map = form == 4;
    const bool is_pointer = form == 5 && (key || !is_whole_struct(&f.value_));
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
    if (self && !is_map && (key || is_list) && f.presence_.rules_ && rng_one_in(r, 3))
        f.value_ = (jt_storage){.kind_ = JT_KIND_STRUCT_, .table_ = self};
    f.form_ = is_list ? JT_FORM_LIST_ : is_pointer ? JT_FORM_POINTER_ : JT_FORM_MAP_;
    f.pointer_.offset_ = take_bytes(r, size, sizeof(void *));
    f.pointer_.item_size_ = f.value_.size_ + (is_map ? sizeof(jt_str) : 0);
    f.pointer_.name_offset_ = is_map ? f.value_.size_ : 0;
    return f;
}

/* The cases share their bytes, as the members of a C union do. */
static void make_union(rng *r, jt_field *f, size_t depth, size_t *size, size_t key, table_role role)
{
    const jt_field **const cases = all_cases[unions_taken++];
    *f = (jt_field){.key_ = f->key_,
                    .form_ = JT_FORM_UNION_,
                    .value_ = random_enum(r),
                    .cases_ = {cases, NAMES + 1 - rng_below(r, 3)}};
    f->value_.offset_ = take_bytes(r, size, f->value_.size_);
    const size_t start = *size;
    for (size_t i = 0; i <= NAMES; i++) {
        size_t end = start, own_key = key;
        const bool has_fields = jt_enum_has(&f->value_, i) && !rng_one_in(r, 4);
        cases[i] = has_fields ? random_fields(r, depth + 1, &end, role, &own_key) : NULL;
        *size = jt_max(*size, end);
    }
}

static jt_field end_with_member(rng *r, uint32_t kind, size_t *size, size_t bytes)
{
    return (jt_field){
        .value_ = {.kind_ = kind, .offset_ = take_bytes(r, size, bytes), .size_ = bytes}};
}

/* For JT_ONE_OF_THESE. The fields share their bytes, and each takes types of its own. A custom
 * member comes only first, since it is encoded as an array whatever it was decoded from. */
static const jt_field *random_alternatives(rng *r, size_t depth, size_t *size)
{
    enum { TRIES = 4 };
    jt_field *const fields = all_fields + fields_taken, *next = fields;
    fields_taken += TRIES + 1;
    const jt_field end = end_with_member(r, JT_KIND_ONE_OF_END_, size, 1u << rng_below(r, 4));
    const size_t start = *size;
    unsigned types = 0;
    for (size_t i = 0; i < TRIES || !types; i++) {
        size_t own_size = start;
        *next = random_field(r, depth, &own_size, NULL, NULL);
        if ((jt_field_has_items(next) || !is_whole_struct(&next->value_)) &&
            jt_field_adds_types(next, types) && (!types || next->value_.kind_ != JT_KIND_CUSTOM_)) {
            types |= jt_field_types(next++);
            *size = jt_max(*size, own_size);
        }
    }
    *next = end;
    return fields;
}

static const jt_field *random_fields(rng *r, size_t depth, size_t *size, table_role role,
                                     size_t *key)
{
    const bool is_case = role != FOR_STRUCT;
    if (!is_case && rng_one_in(r, 7))
        return random_alternatives(r, depth, size);
    const bool is_whole = !is_case && rng_one_in(r, 8);
    const size_t count = is_whole ? 1 : rng_below(r, 6) + (depth == 0);
    jt_field *const fields = all_fields + fields_taken;
    fields_taken += count + 1;
    const size_t tag =
        is_case || is_whole || unions_taken == MOST_UNIONS || fields_taken > MOST_FIELDS / 3
            ? count
            : rng_below(r, 4 * count + 1);
    for (size_t i = 0; i < count; i++) {
        *key += !rng_one_in(r, 100); /* two fields may have one key */
        const char *const name = is_whole ? NULL : keys[*key % JT_COUNT_OF(keys)];
        fields[i] =
            random_field(r, i == tag ? DEEPEST : depth, size, name, is_case ? NULL : fields);
        /*
         * Two keys may have one member, unless it is a struct: two cases of its union would leave
         * pointers that the comparison does not follow.
         */
        if (i > 0 && i != tag && i - 1 != tag && rng_one_in(r, 30) &&
            !jt_field_has_flag(&fields[i - 1]) && fields[i - 1].value_.kind_ != JT_KIND_STRUCT_) {
            fields[i] = fields[i - 1];
            fields[i].key_ = name;
        }
    }
    const bool keeps = !is_whole && role != FOR_CASE_OF_KEEPING_TABLE && rng_one_in(r, 6);
    has_pointers |= keeps;
    fields[count] =
        keeps ? end_with_member(r, JT_KIND_KEEPING_END_, size, sizeof(jt_others))
              : (jt_field){.value_.kind_ =
                               !is_whole && rng_one_in(r, 4) ? JT_KIND_STRICT_END_ : JT_KIND_END_};
    if (tag < count)
        make_union(r, &fields[tag], depth, size, *key,
                   keeps ? FOR_CASE_OF_KEEPING_TABLE : FOR_CASE);
    for (size_t i = 0; i < count; i++)
        if (fields[i].value_.table_ == fields)
            fields[i].pointer_.item_size_ = fields[i].value_.size_ = *size;
    return fields;
}

test_table random_table(rng *r)
{
    fields_taken = unions_taken = 0;
    has_pointers = false;
    size_t size = 1, key = rng_below(r, JT_COUNT_OF(keys));
    const jt_field *const fields = random_fields(r, 0, &size, FOR_STRUCT, &key);
    return (test_table){fields, size, has_pointers};
}

/* ---- Texts ----------------------------------------------------------------------------------- */

typedef struct text_maker {
    rng *r;
    const text *substitute;
    text *out;
    size_t space_odds, budget;
} text_maker;

static void add_mark(const text_maker *a, const char *mark)
{
    static const char *const spaces[] = {" ", "\n  ", "\t", "\r\n",
                                         "                                  "};
    if (rng_one_in(a->r, a->space_odds))
        text_add(a->out, RNG_PICK(a->r, spaces));
    text_add(a->out, mark);
    if (rng_one_in(a->r, a->space_odds))
        text_add(a->out, RNG_PICK(a->r, spaces));
}

static void add_name(const text_maker *a, const char *name)
{
    text_add(a->out, "\"");
    for (const uint8_t *p = (const uint8_t *)name; *p; p++)
        if (*p < ' ' || *p == '"' || *p == '\\' || (*p < 0x80 && rng_one_in(a->r, 40)))
            text_printf(a->out, "\\u%04x", *p);
        else
            text_add_byte(a->out, *p);
    text_add(a->out, "\"");
}

typedef __int128_t exact;

static exact exact_of(jt_int65 value)
{
    return value.negative ? (exact)(int64_t)value.bits : (exact)value.bits;
}

static void add_integer(const text_maker *a, const jt_storage *s)
{
    const jt_bounds bounds = jt_storage_bounds(s);
    const uint64_t span = bounds.max.bits - bounds.min.bits, bits = rng_next(a->r);
    const uint64_t drawn = bits >> rng_below(a->r, 64);
    exact value = rng_one_in(a->r, 2) ? exact_of(bounds.max) - jt_min(drawn % 3, span)
                                      : exact_of(bounds.min) + jt_min(drawn, span);
    value = jt_is_within(jt_int65_unsigned(drawn), bounds) && rng_one_in(a->r, 2) ? drawn : value;
    value += rng_one_in(a->r, 40);
    const char *const quote = jt_storage_is_quoted(s) && !rng_one_in(a->r, 3) ? "\"" : "";
    text_printf(a->out, "%s%s%" PRIu64 "%s%s", quote, value < 0 ? "-" : "",
                (uint64_t)(value < 0 ? -value : value),
                rng_one_in(a->r, 20)   ? ".0"
                : rng_one_in(a->r, 30) ? "0e-1"
                                       : "",
                quote);
}

static void add_struct(text_maker *a, const jt_field *fields);

/* The value that a text gives an enum or a tag. NAMES stands for a name that it does not have. */
static size_t choose_name(const text_maker *a, const jt_storage *s)
{
    return rng_one_in(a->r, s->kind_ == JT_KIND_OPEN_ENUM_ ? 3 : 60)
               ? NAMES
               : rng_below(a->r, 2) + 3 * rng_below(a->r, 2);
}

static void add_chosen_name(const text_maker *a, size_t value)
{
    add_name(a, value < NAMES ? names[value] : "car\xC3\xA9");
}

static void add_real(const text_maker *a, const jt_storage *s)
{
    static const char *const words[] = {"\"NaN\"", "\"Infinity\"", "\"-Infinity\"", "\"-NaN\""};
    static const char *const floats[] = {
        "7.038531e-26", "16777217", "16777217.0000000001", "19.90",
        "-0",           "0.5",      "1152921573326323713", "-12.345678"};
    const char *const quote = jt_storage_is_proto(s) && rng_one_in(a->r, 2) ? "\"" : "";
    if (*quote && rng_one_in(a->r, 3)) {
        text_add(a->out, RNG_PICK(a->r, words));
        return;
    }
    text_add(a->out, quote);
    rng_one_in(a->r, 3) ? generate_number(a->r, a->out) : text_add(a->out, RNG_PICK(a->r, floats));
    text_add(a->out, quote);
}

static void add_element(text_maker *a, const jt_storage *s)
{
    if (a->substitute && rng_one_in(a->r, 12))
        text_append(a->out, a->substitute->bytes, a->substitute->len);
    else if (jt_storage_is_integer(s))
        add_integer(a, s);
    else if (s->kind_ == JT_KIND_STRUCT_)
        add_struct(a, s->table_);
    else if (s->kind_ == JT_KIND_BOOL_)
        text_add(a->out, rng_one_in(a->r, 2) ? "true" : "false");
    else if (jt_storage_is_enum(s))
        add_chosen_name(a, choose_name(a, s));
    else if (s->kind_ == JT_KIND_STR_ || s->kind_ == JT_KIND_CHARS_)
        rng_one_in(a->r, 2) ? generate_string(a->r, a->out) : add_name(a, RNG_PICK(a->r, keys));
    else if (jt_storage_is_real(s))
        add_real(a, s);
    else
        rng_one_in(a->r, 2) ? generate_scalar(a->r, a->out) : generate_json(a->r, 30, a->out);
}

static void add_field(text_maker *a, const jt_field *f)
{
    const jt_form_ form = f->form_;
    if (form == JT_FORM_SINGLE_ || form == JT_FORM_POINTER_) {
        add_element(a, &f->value_);
        return;
    }
    const jt_bounds bounds = jt_count_bounds(f);
    const size_t wanted = a->budget ? rng_below(a->r, rng_one_in(a->r, 8) ? 40 : 4) : 0;
    const size_t least = a->budget || form == JT_FORM_ARRAY_ ? (size_t)bounds.min.bits : 0;
    const size_t count = jt_max(jt_min(wanted, (size_t)bounds.max.bits), least);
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
static size_t choose_members(text_maker *a, const jt_field *f, const jt_field **members,
                             size_t count, bool *strict)
{
    for (; !jt_field_is_end(f); f++) {
        if (!jt_field_may_be_absent(f) || (a->budget && !rng_one_in(a->r, 4)))
            members[count++] = f;
        if (a->budget && rng_one_in(a->r, 80))
            members[count++] = f;
    }
    *strict |= f->value_.kind_ == JT_KIND_STRICT_END_;
    return count;
}

/* Or null, seldom where that is wrong. Once the budget is spent, null is what ends a recursion. */
static void add_field_or_null(text_maker *a, const jt_field *f)
{
    if (rng_one_in(a->r, !(f->presence_.rules_ & JT_MAY_BE_NULL_) ? 100 : a->budget ? 6 : 1))
        text_add(a->out, "null");
    else
        add_field(a, f);
}

static void add_struct(text_maker *a, const jt_field *fields)
{
    a->budget -= a->budget > 0;
    if (jt_table_is_whole_value(fields)) {
        while (!jt_field_is_end(fields + 1) && rng_one_in(a->r, 2))
            fields++;
        add_field_or_null(a, fields);
        return;
    }
    const jt_field *members[32];
    size_t choice = 0;
    bool strict = false;
    size_t count = choose_members(a, fields, members, 0, &strict);
    for (const jt_field *f = fields; !jt_field_is_end(f); f++)
        if (f->form_ == JT_FORM_UNION_ && jt_union_case(f, choice = choose_name(a, &f->value_)))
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
            add_chosen_name(a, choice);
        else
            add_field_or_null(a, f);
    }
    add_mark(a, "}");
}

void generate_for_table(rng *r, const jt_field *fields, const text *substitute, text *out)
{
    text_maker a = {r, substitute, out, rng_one_in(r, 2) ? SIZE_MAX : 3, 50};
    add_struct(&a, fields);
}
