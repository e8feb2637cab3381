/*
 * The part of a codec that writes a text. Each table has a routine, into which its small structs
 * are inlined. An operation first stores all the fixed text since the last value with one move,
 * and then does its job:
 *
 *     {"id":               UINT64
 *     ,"to":{"city":"      STR
 *     "}}                  RETURN
 *
 * Like the direct route it reports no errors. After a fault nothing is committed to the writer, and
 * the general encoder (encode.c) takes over. That also writes each struct that leads to a custom
 * member, whose function needs the writer itself, and runs the routines of other structs in it.
 */
#ifndef JT_STRUCT_ENCODER_PROGRAM_H
#define JT_STRUCT_ENCODER_PROGRAM_H

#include "engine/kernel.h"
#include "struct/table.h"

enum {
    JT_OP_TEXT_BYTES = 32,
    JT_MOST_INLINED = 48 /* fields in a struct that is inlined, with all that it leads to */
};

typedef enum jt_opcode {
    /* A value, at `offset` from the base. A string's quotes are fixed text. */
    JT_OP_UINT8,
    JT_OP_UINT16,
    JT_OP_UINT32,
    JT_OP_UINT64,
    JT_OP_INT8,
    JT_OP_INT16,
    JT_OP_INT32,
    JT_OP_INT64,
    JT_OP_DOUBLE,
    JT_OP_BOOL,
    JT_OP_STR,
    JT_OP_CHARS,
    JT_OP_ENUM,
    JT_OP_ANY,    /* any other value but a struct, by `storage`; with its own quotes */
    JT_OP_OTHERS, /* the members that the struct at `offset` keeps */

    JT_OP_TEXT,  /* only its fixed text */
    JT_OP_COMMA, /* unless the object is still empty */

    /* Each of these may go on at `jump`. */
    JT_OP_JUMP,
    JT_OP_IF_ZERO,        /* if the byte at `offset` is 0 */
    JT_OP_IF_NULL,        /* if the pointer at `offset` is NULL */
    JT_OP_UNLESS_PRESENT, /* by jt_field_presence, of `field` in the struct at `offset` */
    JT_OP_SWITCH,         /* at the `jump` of the n-th operation after it, for an enum's value n */

    /* Each of the first four moves the base and saves the old one, which the last three restore. */
    JT_OP_ITEMS,   /* of `field` in the struct at `offset`; goes on at `jump` if there are none */
    JT_OP_DOUBLES, /* the same, but it may write them all itself */
    JT_OP_ENTER,   /* follows the pointer at `offset` */
    JT_OP_CALL,    /* runs the routine of `table` on the struct at `offset` */
    JT_OP_NEXT,    /* if there is another item, goes back to `jump` */
    JT_OP_LEAVE,
    JT_OP_RETURN,

    JT_OP_REFUSE,
    JT_OPCODES
} jt_opcode;

/* An enum's name that is short and needs no escape under any flag. */
typedef struct jt_short_name {
    uint8_t text[JT_OP_TEXT_BYTES - 1];
    uint8_t len; /* 0 leaves the value to its storage */
} jt_short_name;

typedef struct jt_op {
    uint8_t text[JT_OP_TEXT_BYTES];
    size_t len;
    uint32_t code;  /* a jt_opcode */
    uint32_t marks; /* a bit for each bracket, comma and colon in `text` that is not in a key */
    size_t offset;
    uint64_t min, span; /* an integer or a count is in range if `it - min <= span` */
    size_t size;        /* of an item; for a call, the containers that its routine has open */
    union {
        const struct jt_op *jump;
        const jt_short_name *names;
        const jt_table *case_table; /* the union's case, or NULL */
    } to;
    union {
        const jt_storage *storage;
        const jt_field *field;
        const jt_table *table;
    } of;
} jt_op;

typedef enum jt_run_result { JT_RUN_WRITTEN, JT_RUN_NO_ROOM, JT_RUN_DECLINED } jt_run_result;

typedef struct jt_run_job {
    jt_writer *w;
    const struct jt_program *program;
    const jt_op *routine;
    const char *in;
    size_t depth; /* the containers of the same call that are open around it */
} jt_run_job;

/* If the struct is written, sets *len, and a jt_writer_commit is due. */
typedef jt_run_result jt_run_fn(const jt_run_job *job, size_t *len);

#define JT_DECLARE_RUN(name) jt_run_fn jt_run_routine_##name;
JT_EACH_SIMD_KERNEL(JT_DECLARE_RUN)

typedef struct jt_program {
    jt_run_fn *run;
    uint32_t unsupported_flags; /* the writer's flags that would change the spelling of a key */
} jt_program;

/* Gives the tables their routines, except for the scalar kernel. False if the arena refuses. */
bool jt_program_compile(jt_program *program, jt_tables *tables, jt_table *root,
                        const jt_kernel *kernel);

#endif
