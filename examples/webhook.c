/* Reads payment events, one a line, and prints what each says. */
#include <jtape/struct.h>
#include <string.h>

typedef struct {
    jt_str name, value;
} label;

typedef struct {
    uint64_t id;
    enum { CHARGE, REFUND } type;
    union {
        struct {
            uint32_t *cents;
            size_t count;
        } charge;
        jt_str reason;
    } as;
    label *labels;
    size_t label_count;
    jt_str note;
    jt_presence note_state;
} event;

static const jt_field charge_fields[] = {
    JT_LIST_FIELD("cents", event, as.charge.cents, JT_AS_INTEGER(event, as.charge.cents[0]),
                  JT_AS_INTEGER(event, as.charge.count), JT_REQUIRED),
    JT_IGNORE_OTHER_KEYS,
};
static const jt_field refund_fields[] = {
    JT_FIELD("reason", JT_AS_STR(event, as.reason), JT_REQUIRED),
    JT_IGNORE_OTHER_KEYS,
};
static const char *const type_names[] = {[CHARGE] = "charge", [REFUND] = "refund"};
static const jt_field *const cases[] = {[CHARGE] = charge_fields, [REFUND] = refund_fields};
static const jt_field event_fields[] = {
    JT_FIELD("id", JT_AS_QUOTED(event, id), JT_REQUIRED),
    JT_UNION_FIELD("type", JT_AS_ENUM(event, type, type_names), cases),
    JT_MAP_FIELD("labels", event, labels, name, JT_AS_STR(label, value),
                 JT_AS_INTEGER(event, label_count), JT_OPTIONAL),
    JT_FIELD("note", JT_AS_STR(event, note), JT_NULLABLE(event, note_state)),
    JT_IGNORE_OTHER_KEYS,
};

int main(void)
{
    jt_error err;
    jt_decoder *decoder = jt_decoder_new(event_fields, NULL, &err);
    if (!decoder) {
        fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    static char line[65536];
    while (fgets(line, sizeof line, stdin)) {
        event e = {0};
        jt_struct_error why;
        if (jt_decode_text(decoder, line, strlen(line), &e, &why) != JT_OK)
            puts(why.message);
        else if (e.type == CHARGE)
            printf("%zu amounts, %zu labels\n", e.as.charge.count, e.label_count);
        else
            printf("refund%s\n", e.note_state == JT_PRESENT_NULL ? ", note cleared" : "");
    }
    jt_decoder_free(decoder);
    return 0;
}
