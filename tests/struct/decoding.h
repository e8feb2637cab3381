/* What the tests of the decoder share. Quotes are written as ' in their texts. */
#ifndef TESTS_STRUCT_DECODING_H
#define TESTS_STRUCT_DECODING_H

#include "struct/codec.h"
#include "struct/event.h"
#include "struct/random_table.h"
#include "support/expect.h"

static const char full_event[] =
    "{'id':'18446744073709551615','balance':'-9223372036854775808','color':'#ff8800',"
    "'note':'caf\xC3\xA9\\n','lines':[{'sku':'tea','qty':1},{'qty':2}],'tags':['a','b'],"
    "'labels':{'x':1,'y/z':-2},'paid':{'type':'bank','cents':5,'iban':'NL1','instant':true},"
    "'thread':{'body':'a','replies':[{'replies':[]},{'quote':{'body':'b'}}]},"
    "'extra':{'k':[1.5,null]}}";

/* Lasts until the next call. */
static inline const char *requoted(const char *json)
{
    static text real;
    text_clear(&real);
    text_add(&real, json);
    for (char *p = real.bytes; (p = strchr(p, '\''));)
        *p = '"';
    return real.bytes;
}

/* Every kernel agrees with a parse and a decode. Returns whether all with SIMD needed no parse. */
static inline bool goes_direct(test_table table, const char *json, uint32_t flags)
{
    jt_options opt = options_with(flags);
    bool direct = true;
    for (size_t k = 0; (opt.kernel = jt_kernel_name(k)); k++) {
        decoder_pair pair = pair_new(table, opt);
        pair_check_text(&pair, json, strlen(json));
        direct &= pair.direct == 1 || (pair.accepted == 1 && !jt_kernel_name(k + 1));
        pair_free(&pair);
    }
    return direct;
}

static const test_table event_table = {event_fields, sizeof(event), true};

#endif
