/*
 * The encoder's loop, as threaded code. The UTF-8 of short strings is checked once, on the output:
 * quotes and escapes are ASCII, so that is UTF-8 exactly if each string is.
 */
#include "struct/encoder/slow_paths.h"

/* It declines deeper loops and calls, and any depth near the general encoder's limit. */
enum { MOST_FRAMES = 96, DEEPEST_CALL = JT_DEFAULT_MAX_DEPTH - 4 * JT_MOST_INLINED };

/* What a loop, a pointer or a call has to put back. */
typedef struct run_frame {
    const char *base;
    size_t left;       /* of a loop's items */
    const jt_op *call; /* of a call */
} run_frame;

/*
 * Writes an operation's fixed text, and jumps to its handler. Each use has its own copy of the
 * jump, for the branch predictor; the asm keeps gcc from merging them.
 */
#define GO(to)                                                                                     \
    do {                                                                                           \
        op = (to);                                                                                 \
        if (jt_unlikely(p > r->limit))                                                             \
            goto enlarge;                                                                          \
        copy_op_text(p, op->text);                                                                 \
        p += op->len;                                                                              \
        __asm__ volatile("" : : "i"(__LINE__));                                                    \
        goto *table[op->code];                                                                     \
    } while (0)

#define GO_ON_FROM(cursor)                                                                         \
    do {                                                                                           \
        if (jt_unlikely(!(p = (cursor))))                                                          \
            return NULL;                                                                           \
        GO(op + 1);                                                                                \
    } while (0)

#define PUT_INTEGER(type, put)                                                                     \
    do {                                                                                           \
        const type value = JT_LOAD(type, base + op->offset);                                       \
        if (jt_unlikely((uint64_t)value - op->min > op->span))                                     \
            return NULL;                                                                           \
        p = put(p, value);                                                                         \
        GO(op + 1);                                                                                \
    } while (0)

#define PUSH_FRAME()                                                                               \
    do {                                                                                           \
        if (jt_unlikely(++top == frames + MOST_FRAMES))                                            \
            return NULL;                                                                           \
        top->base = base;                                                                          \
    } while (0)

JT_ALWAYS_INLINE void copy_op_text(uint8_t *p, const void *text)
{
    typedef uint8_t whole __attribute__((vector_size(JT_OP_TEXT_BYTES), aligned(1), may_alias));
    *(whole *)p = *(const whole *)text;
}

/* Items lie in order, and so mostly do strings, but in steps too uneven for the hardware. */
JT_ALWAYS_INLINE void prefetch_ahead(const void *from)
{
    enum { AHEAD = 512 };
    __builtin_prefetch((const void *)((uintptr_t)from + AHEAD));
    __builtin_prefetch((const void *)((uintptr_t)from + AHEAD + JT_CACHE_LINE));
}

/* The items of the operation's field, if their count is in range and they are there. */
JT_ALWAYS_INLINE bool find_items(const jt_op *op, const char *base, const char **items,
                                 size_t *count)
{
    const jt_field *const field = op->of.field;
    base += op->offset;
    const uint64_t stated = jt_load_count(field, base).bits;
    *count = (size_t)stated;
    *items = field->form_ == JT_FORM_ARRAY_ ? base : jt_load_pointer(field, base);
    return stated - op->min <= op->span && (*items || !*count);
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic" /* labels as values, and a range of indexes */

/* Returns the end of the text, or NULL. */
/* NOLINTNEXTLINE(readability-function-size,readability-function-cognitive-complexity) */
JT_NOINLINE static uint8_t *run_ops(run_state *r, const jt_op *op, const char *base, size_t depth)
{
    static const void *const labels[JT_OPCODES] = {[JT_OP_UINT8] = &&uint8,
                                                   [JT_OP_UINT16] = &&uint16,
                                                   [JT_OP_UINT32] = &&uint32,
                                                   [JT_OP_UINT64] = &&uint64,
                                                   [JT_OP_INT8] = &&int8,
                                                   [JT_OP_INT16] = &&int16,
                                                   [JT_OP_INT32] = &&int32,
                                                   [JT_OP_INT64] = &&int64,
                                                   [JT_OP_DOUBLE] = &&real,
                                                   [JT_OP_BOOL] = &&truth,
                                                   [JT_OP_STR] = &&str,
                                                   [JT_OP_CHARS] = &&chars,
                                                   [JT_OP_ENUM] = &&name,
                                                   [JT_OP_ANY] = &&any,
                                                   [JT_OP_OTHERS] = &&others,
                                                   [JT_OP_TEXT] = &&text,
                                                   [JT_OP_COMMA] = &&comma,
                                                   [JT_OP_JUMP] = &&jump,
                                                   [JT_OP_IF_ZERO] = &&if_zero,
                                                   [JT_OP_IF_NULL] = &&if_null,
                                                   [JT_OP_UNLESS_PRESENT] = &&unless_present,
                                                   [JT_OP_SWITCH] = &&choose,
                                                   [JT_OP_ITEMS] = &&items,
                                                   [JT_OP_DOUBLES] = &&doubles,
                                                   [JT_OP_ENTER] = &&enter,
                                                   [JT_OP_CALL] = &&call,
                                                   [JT_OP_NEXT] = &&next,
                                                   [JT_OP_LEAVE] = &&leave,
                                                   [JT_OP_RETURN] = &&finish,
                                                   [JT_OP_REFUSE] = &&refuse};
    /* To indent, every operation first goes to `indent`, which writes its text again. */
    static const void *const indenting[JT_OPCODES] = {[0 ... JT_OPCODES - 1] = &&indent};
    const void *const *const table = r->room.indent ? indenting : labels;
    run_frame frames[MOST_FRAMES], *top = frames;
    uint8_t *p = (uint8_t *)r->room.start;
    vec seen = vec_splat(0); /* is ASCII if all short strings so far are */
    jt_str string;
    const char *first;
    size_t count;
    GO(op);

enlarge:
    if (!(p = enlarge_room(r, p, 0)))
        return NULL;
    GO(op);
indent:
    if (op->marks && !(p = put_indented_text(r, p - op->len, op)))
        return NULL;
    goto *labels[op->code];

    /* ---- Values ---- */

uint8:
    PUT_INTEGER(uint8_t, put_uint64);
uint16:
    PUT_INTEGER(uint16_t, put_uint64);
uint32:
    PUT_INTEGER(uint32_t, put_uint64);
uint64:
    PUT_INTEGER(uint64_t, put_uint64);
int8:
    PUT_INTEGER(int8_t, put_int64); /* NOLINT(bugprone-signed-char-misuse,cert-str34-c) */
int16:
    PUT_INTEGER(int16_t, put_int64);
int32:
    PUT_INTEGER(int32_t, put_int64);
int64:
    PUT_INTEGER(int64_t, put_int64);
real:
    if (jt_unlikely(!is_common_double(jt_load_native64(base + op->offset))))
        goto any;
    p = put_common_double(p, jt_load_native64(base + op->offset));
    GO(op + 1);
truth:
    count = base[op->offset] != 0;
    memcpy(p, &"false\0\0\0true\0\0\0"[8 * count], 8);
    p += 5 - count;
    GO(op + 1);
chars:
    first = memchr(base + op->offset, 0, op->of.storage->size_);
    if (jt_unlikely(!first))
        return NULL;
    string = (jt_str){base + op->offset, (size_t)(first - base) - op->offset};
    goto string;
str:
    string.ptr = JT_LOAD(const char *, base + op->offset + offsetof(jt_str, ptr));
    string.len = JT_LOAD(size_t, base + op->offset + offsetof(jt_str, len));
string:
    prefetch_ahead(string.ptr);
    if (jt_likely(string.len < r->short_below && string.ptr)) {
        const copied_string copy =
            copy_short(p, (const uint8_t *)string.ptr, string.len, SHORT_STRING);
        if (jt_likely(!needs_escapes(copy))) {
            seen = vec_or(seen, copy.seen);
            p += string.len;
            GO(op + 1);
        }
    }
    GO_ON_FROM(put_unquoted(r, p, string));
name : {
    const uint64_t value = jt_enum_load(op->of.storage, base + op->offset);
    if (jt_unlikely(value >= jt_enum_length(op->of.storage) || !op->to.names[value].len))
        GO_ON_FROM(put_any_name(r, p, op->of.storage, base + op->offset));
    copy_op_text(p, &op->to.names[value]);
    p += op->to.names[value].len;
    GO(op + 1);
}
any:
    GO_ON_FROM(put_by_storage(r, p, op->of.storage, base + op->offset));
others:
    GO_ON_FROM(put_others(r, p, op, base + op->offset));

    /* ---- Choices ---- */

text:
    GO(op + 1);
comma:
    GO_ON_FROM(has_just_opened(r, p) ? p : put_mark(r, p, ','));
jump:
    GO(op->to.jump);
if_zero:
    if (base[op->offset])
        GO(op + 1);
    GO(op->to.jump);
if_null:
    if (JT_LOAD(const char *, base + op->offset))
        GO(op + 1);
    GO(op->to.jump);
unless_present:
    if (jt_field_presence(op->of.field, base + op->offset) == JT_PRESENT)
        GO(op + 1);
    GO(op->to.jump);
choose : {
    const uint64_t value = jt_enum_load(op->of.storage, base + op->offset);
    if (jt_unlikely(value > op->span))
        return NULL;
    GO(op[1 + value].to.jump);
}

    /* ---- Loops and calls ---- */

doubles:
    /* Under those flags a double may not be finite, which the loop can deal with. */
    if (r->room.indent || r->room.flags & (JT_WRITE_NAN_INF | JT_WRITE_NAN_INF_AS_NULL) ||
        jt_storage_is_proto(&op->of.field->value_) || !find_items(op, base, &first, &count) ||
        count < 4)
        goto items;
    if (jt_unlikely(!(p = put_all_doubles(r, p, first + op->of.field->value_.offset_, count))))
        return NULL;
    GO(op->to.jump);
items:
    if (jt_unlikely(!find_items(op, base, &first, &count)))
        return NULL;
    if (count == 0)
        GO(op->to.jump);
    PUSH_FRAME();
    top->left = count;
    base = first;
    GO(op + 1);
next:
    if (--top->left == 0)
        goto leave;
    base += op->size;
    prefetch_ahead(base);
    if (jt_likely(!r->room.indent))
        *p++ = ',';
    else if (!(p = put_indented_mark(r, p, ',')))
        return NULL;
    GO(op->to.jump);
enter:
    PUSH_FRAME();
    if (jt_unlikely(!(base = JT_LOAD(const char *, base + op->offset))))
        return NULL;
    GO(op + 1);
call:
    PUSH_FRAME();
    top->call = op;
    base += op->offset;
    if (jt_unlikely((depth += op->size) > DEEPEST_CALL))
        return NULL;
    GO(op->of.table->routine);
finish:
    if (top == frames) {
        r->may_not_be_utf8 = !vec_is_ascii(seen);
        return p;
    }
    op = top->call;
    depth -= op->size;
leave:
    base = top--->base;
    GO(op + 1);
refuse:
    return NULL;
}

#pragma GCC diagnostic pop

jt_run_result JT_SIMD_NAME(jt_run_routine)(const jt_run_job *job, size_t *len)
{
    run_state r;
    if (jt_unlikely(!jt_writer_reserve(job->w, OP_ROOM, 0, &r.room)))
        return JT_RUN_NO_ROOM;
    if (jt_unlikely(r.room.flags & job->program->unsupported_flags || job->depth > DEEPEST_CALL))
        return JT_RUN_DECLINED;
    r.limit = (uint8_t *)r.room.start + r.room.size - OP_ROOM;
    r.w = job->w;
    r.escape_flags = r.room.flags & (JT_WRITE_ASCII | JT_WRITE_HTML_SAFE);
    r.short_below = r.escape_flags ? 0 : SHORT_STRING + 1;
    r.opened_at = 0;
    r.lacks_room = false;
    const uint8_t *const end = run_ops(&r, job->routine, job->in, job->depth);
    if (jt_unlikely(!end))
        return r.lacks_room ? JT_RUN_NO_ROOM : JT_RUN_DECLINED;
    *len = bytes_written(&r, end);
    const bool is_utf8 =
        !r.may_not_be_utf8 || JT_SIMD_NAME(jt_is_utf8)((const uint8_t *)r.room.start, *len);
    return jt_likely(is_utf8) ? JT_RUN_WRITTEN : JT_RUN_DECLINED;
}
