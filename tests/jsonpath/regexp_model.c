/*
 * No automaton is built. A recursive descent through the grammar of RFC 9485 gives each part of the
 * pattern as a relation: for each place in the subject, the places at which a match can end.
 */
#include "base/categories.h" /* before the type `text`, which its parameters would hide */
#include "base/str.h"
#include "base/unicode.h"

#include "jsonpath/regexp_model.h"

#include "jtape/jsonpath.h"
#include "regexp/regexp.h"
#include "support/must.h"

enum { MOST_CHARACTERS = 31, END = 0x110000 };

typedef struct relation {
    uint32_t ends[MOST_CHARACTERS + 1];
} relation;

typedef struct reading {
    const uint32_t *p; /* the pattern, which is followed by END twice */
    const uint32_t *subject;
    size_t len;
    bool is_bad;
} reading;

/* One step forward from each of these places; or with `stays`, none. */
static relation steps(uint32_t places, bool stays)
{
    relation r;
    for (size_t i = 0; i <= MOST_CHARACTERS; i++)
        r.ends[i] = (places & 1u << i) << !stays;
    return r;
}

static relation either(relation a, relation b)
{
    for (size_t i = 0; i <= MOST_CHARACTERS; i++)
        a.ends[i] |= b.ends[i];
    return a;
}

static relation then(relation a, relation b)
{
    relation r = {{0}};
    for (size_t i = 0; i <= MOST_CHARACTERS; i++)
        for (uint32_t middle = a.ends[i]; middle; middle &= middle - 1)
            r.ends[i] |= b.ends[__builtin_ctz(middle)];
    return r;
}

static bool is_any(uint32_t code, const char *ascii)
{
    return code && code < 0x80 && strchr(ascii, (int)code);
}

static bool take(reading *m, char c)
{
    const bool is_next = *m->p == (uint32_t)c;
    m->p += is_next;
    return is_next;
}

/* A character or its escape. END, and the pattern is bad, if it is one of `special`. */
static uint32_t character(reading *m, const char *special)
{
    const bool is_escaped = take(m, '\\');
    const uint32_t code = *m->p;
    if (code == END || (is_escaped ? !is_any(code, "()*+-.?[\\]^nrt{|}") : is_any(code, special))) {
        m->is_bad = true;
        return END;
    }
    m->p++;
    return is_escaped && is_any(code, "nrt") ? (uint32_t) "\n\r\t"[(code - 'n' + 2) / 4] : code;
}

/* These give the places in the subject whose character they take. */

static uint32_t range(const reading *m, uint32_t first, uint32_t last)
{
    uint32_t places = 0;
    for (size_t i = 0; i < m->len; i++)
        places |= (uint32_t)(m->subject[i] >= first && m->subject[i] <= last) << i;
    return places;
}

static bool at_category(const reading *m)
{
    return m->p[0] == '\\' && is_any(m->p[1], "pP");
}

static uint32_t category(reading *m)
{
    static const char *const all[] = {"Llmotu", "Mcen",  "Ndlo", "Pcdefios",
                                      "Zlps",   "Sckmo", "Ccfno"};
    const bool negates = m->p[1] == 'P';
    m->p += 2;
    const bool opens = take(m, '{');
    const char *family = NULL;
    for (size_t i = 0; i < JT_COUNT_OF(all) && !family; i++)
        family = take(m, all[i][0]) ? all[i] : NULL;
    const uint32_t minor = family && is_any(*m->p, family + 1) ? *m->p++ : 0;
    m->is_bad |= !opens || !family || !take(m, '}');
    uint32_t places = 0;
    for (size_t i = 0; family && i < m->len; i++) {
        const char *const name = &JT_CATEGORY_NAMES[2 * jt_category_of(m->subject[i])];
        places |=
            (uint32_t)((name[0] == family[0] && (!minor || name[1] == (char)minor)) != negates)
            << i;
    }
    return places;
}

static uint32_t class_entry(reading *m)
{
    if (at_category(m))
        return category(m);
    const uint32_t first = character(m, "-[]");
    const uint32_t last = m->p[1] != ']' && take(m, '-') ? character(m, "-[]") : first;
    m->is_bad |= last < first;
    return range(m, first, last);
}

static uint32_t one_character(reading *m)
{
    const uint32_t all = range(m, 0, END);
    if (take(m, '.'))
        return all & ~range(m, '\n', '\n') & ~range(m, '\r', '\r');
    if (at_category(m))
        return category(m);
    if (!take(m, '[')) {
        const uint32_t code = character(m, "()*+?]{|}");
        return range(m, code, code);
    }
    const bool negates = take(m, '^');
    uint32_t places = take(m, '-') ? range(m, '-', '-') : class_entry(m);
    while (!m->is_bad && !is_any(*m->p, "-]"))
        places |= class_entry(m);
    places |= take(m, '-') ? range(m, '-', '-') : 0;
    m->is_bad |= !take(m, ']');
    return negates ? all & ~places : places;
}

static uint64_t count(reading *m)
{
    m->is_bad |= !is_any(*m->p, "0123456789");
    uint64_t n = 0;
    while (is_any(*m->p, "0123456789"))
        n = jt_min(n * 10 + (*m->p++ - '0'), UINT32_MAX);
    return n;
}

static relation quantified(reading *m, relation atom)
{
    uint64_t least = *m->p == '+', most = *m->p == '?' ? 1 : UINT64_MAX;
    if (take(m, '{')) {
        least = count(m);
        most = !take(m, ',') ? least : *m->p == '}' ? UINT64_MAX : count(m);
        m->is_bad |= !take(m, '}') || most < least;
    } else if (!take(m, '*') && !take(m, '+') && !take(m, '?')) {
        return atom;
    }
    /* With more repeats than characters, one takes none, and so could be repeated at will. */
    relation r = steps(UINT32_MAX, true);
    for (uint64_t i = 0; i < most && i <= m->len; i++)
        r = then(r, i < least ? atom : either(atom, steps(UINT32_MAX, true)));
    return r;
}

static relation alternatives(reading *m)
{
    relation any = {{0}};
    do {
        relation r = steps(!is_any(m->p[1], "*+?{") && take(m, '^') ? 1 : UINT32_MAX, true);
        while (!m->is_bad && *m->p != END && !is_any(*m->p, "|)")) {
            if ((m->p[1] == END || is_any(m->p[1], "|)")) && take(m, '$')) {
                r = then(r, steps(1u << m->len, true));
            } else if (take(m, '(')) {
                const relation group = alternatives(m);
                m->is_bad |= !take(m, ')');
                r = then(r, quantified(m, group));
            } else {
                r = then(r, quantified(m, steps(one_character(m), false)));
            }
        }
        any = either(any, r);
    } while (take(m, '|'));
    return any;
}

typedef struct decoded {
    uint32_t *codes;
    size_t count;
    char *utf8; /* of just those, in a block that just fits */
    size_t len;
} decoded;

static decoded decode(jt_str bytes, size_t most)
{
    decoded d = {.codes = malloc((bytes.len + 2) * sizeof *d.codes), .utf8 = malloc(bytes.len + 1)};
    MUST(d.codes && d.utf8);
    for (size_t at = 0; at < bytes.len && d.count < most;) {
        const size_t len =
            jt_read_character((const uint8_t *)bytes.ptr + at, bytes.len - at, &d.codes[d.count]);
        memcpy(d.utf8 + d.len, bytes.ptr + at, len);
        d.len += len;
        d.count += len > 0;
        at += len ? len : 1;
    }
    d.codes[d.count] = d.codes[d.count + 1] = END;
    char *const exact = realloc(d.utf8, d.len + !d.len);
    MUST(exact);
    d.utf8 = exact;
    return d;
}

static bool answers_agree(const jt_regexp *regexp, jt_heap *heap, const decoded *subject,
                          const relation *r, regexp_tally *tally)
{
    bool expected[2] = {r->ends[0] >> subject->count & 1, false}, actual[2];
    for (size_t i = 0; i <= subject->count; i++)
        expected[1] |= r->ends[i] != 0;
    ++*(expected[0] ? &tally->matched : expected[1] ? &tally->found : &tally->missed);
    jt_regexp_memory memory = {0};
    int64_t work = INT64_MAX;
    for (int anywhere = 0; anywhere < 2; anywhere++)
        MUST(jt_regexp_match(regexp, (jt_str){subject->utf8, subject->len}, anywhere, &memory, heap,
                             &work, &actual[anywhere]) == JT_OK);
    jt_regexp_memory_release(&memory, heap);
    return actual[0] == expected[0] && actual[1] == expected[1];
}

bool model_agrees_on_a_pattern(jt_str pattern, jt_str subject, regexp_tally *tally)
{
    const decoded p = decode(pattern, SIZE_MAX), s = decode(subject, MOST_CHARACTERS);
    jt_heap heap;
    jt_heap_init(&heap, NULL, 0);
    jt_regexp regexp = {0};
    size_t room = JT_JSONPATH_MAX_PATTERN;
    jt_error err;
    const jt_status status =
        jt_regexp_compile(&regexp, (jt_str){p.utf8, p.len}, &heap, &room, &err);
    bool agrees = status == JT_ERR_TOO_LARGE || status == JT_ERR_DEPTH;
    if (!agrees) {
        reading m = {p.codes, s.codes, s.count, false};
        const relation r = alternatives(&m);
        m.is_bad |= *m.p != END;
        tally->refused += m.is_bad;
        agrees = m.is_bad ? status == JT_ERR_JSONPATH
                          : status == JT_OK && answers_agree(&regexp, &heap, &s, &r, tally);
    }
    jt_regexp_release(&regexp, &heap);
    MUST(heap.held == 0);
    free(p.codes);
    free(p.utf8);
    free(s.codes);
    free(s.utf8);
    return agrees;
}

static void add_pieces(rng *r, text *pattern, int depth)
{
    static const char *const atoms[] = {
        "a",    "a",    "b",    "b",      ".",       "\xD0\xB6",    "[ab]",
        "[^a]", "[-a]", "[a-]", "\\p{L}", "\\P{Ll}", "[^\\p{Lu}b]", "\\n",
        "\\-",  "^",    "$",    "|",      "|",       "[b-\xD0\xB6]"};
    static const char *const quantifiers[] = {"*",   "+",    "?",     "{0}",   "{1}",
                                              "{2}", "{2,}", "{0,2}", "{1,3}", "{0,}"};
    for (size_t left = rng_below(r, 4); left > 0; left--) {
        const bool is_group = depth < 3 && rng_one_in(r, 3);
        text_add(pattern, is_group ? "(" : RNG_PICK(r, atoms));
        if (is_group)
            add_pieces(r, pattern, depth + 1);
        text_add(pattern, is_group ? ")" : "");
        text_add(pattern, rng_one_in(r, 2) ? RNG_PICK(r, quantifiers) : "");
    }
}

void model_pattern(rng *r, text *pattern)
{
    static const char strays[] = "()[]{}|\\^$-,*+?.pd1";
    text_clear(pattern);
    add_pieces(r, pattern, 0);
    while (rng_one_in(r, 4)) {
        const size_t at = rng_below(r, pattern->len + 1);
        text_splice(pattern, at, at < pattern->len && rng_one_in(r, 2), &RNG_PICK(r, strays), 1);
    }
}

void model_subject(rng *r, text *subject)
{
    static const char *const characters[] = {"a", "a",  "a", "a", "b",        "b",       "b",
                                             "-", "\n", "$", "^", "\xD0\xB6", "\xD0\x96"};
    text_clear(subject);
    for (size_t left = rng_below(r, 7); left > 0; left--)
        text_add(subject, RNG_PICK(r, characters));
}
