/* The texts that a device must get right before it is believed. */
#include <stdlib.h>

#include "device/device.h"
#include "device/request.h"

#define START_UP_BYTES ((size_t)40 << 10) /* some windows */

static bool index_is_right(const jt_plugin *plugin, uint8_t *text)
{
    /* Its length is odd, so that over 64 copies each byte meets each place in a block. */
    static const char piece[] = "{\"a\\\"\":[12, -3.5e1\t,true],\r\n \"\\\\\":\"x\\n\\\\\\\" {,\","
                                "\"\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80\":null},";
    enum { PIECE_LEN = sizeof piece - 1 };
    _Static_assert(PIECE_LEN % 2 == 1, "see above");
    const size_t len = jt_min(plugin->requests->range_limit(), START_UP_BYTES);
    for (size_t at = 0; at < len; at++)
        text[at] = (uint8_t)piece[at % PIECE_LEN];
    if (jt_crosscheck(plugin, text, len) != JT_CHECK_SAME_INDEX)
        return false;
    text[JT_BLOCK_BYTES] = 0x80;
    return jt_crosscheck(plugin, text, 2 * JT_BLOCK_BYTES) == JT_CHECK_SAME_FAULT;
}

static size_t append_for_test(uint8_t *text, size_t len, const char *piece)
{
    for (; *piece; piece++)
        text[len++] = (uint8_t)*piece;
    return len;
}

/* A range with every kind of edge, word and record. It is as long as the device allows. */
static bool tape_is_right(const jt_plugin *plugin, uint8_t *text)
{
    static const char head[] = ",5e-324,[]],\"k\":{}}]", tail[] = ",[0,{\"x\":1";
    static const char piece[] =
        ",{\"a\\\"\":[12, -3.5e1\t,true,false,null,-0,0.1234567890123456789012,1E+300],\r\n"
        "\"\\u00e9\\u20ac\\ud83d\\ude00\\n, and more\":{\"\xC3\xA9\":[[{}]]},\"\":["
        "-9007199254740993,18446744073709551615,2,3,4,5,6,7,8,9,0,1,2,3,4,5,6,7,8,9,0,1,2,3,4,5,6,"
        "7,8]}";
    const size_t room = jt_min(plugin->requests->range_limit(), START_UP_BYTES) - sizeof tail;
    size_t len = append_for_test(text, 0, head);
    if (room > JT_STRING_LENGTH_LIMIT + 2 * sizeof piece) {
        len = append_for_test(text, len, ",\"");
        memset(text + len, 'x', JT_STRING_LENGTH_LIMIT);
        len = append_for_test(text, len + JT_STRING_LENGTH_LIMIT, "\"");
    }
    while (len + sizeof piece <= room)
        len = append_for_test(text, len, piece);
    jt_text_range range = {text, 0, append_for_test(text, len, tail), true, true};
    if (jt_crosscheck_tape(plugin, range) != JT_CHECK_SAME_TAPE)
        return false;
    range.end = append_for_test(text, 0, ",[{\"k\":1]}");
    return jt_crosscheck_tape(plugin, range) == JT_CHECK_SAME_FAULT;
}

const char *jt_crosscheck_start_up(const jt_plugin *plugin)
{
    const jt_kernel *const kernel = jt_kernel_choose(jt_kernel_name(0), NULL);
    if (!kernel || !kernel->parse)
        return NULL; /* then no parse goes to the device */
    uint8_t *const text = malloc(START_UP_BYTES);
    if (!text)
        return "there was no memory to test the OpenCL device";
    const bool right = index_is_right(plugin, text) && tape_is_right(plugin, text);
    free(text);
    if (right)
        return NULL;
    return plugin->failure() ? plugin->failure() : "the OpenCL device failed its start-up test";
}
