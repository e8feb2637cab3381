/* Reading and changing an input. */
#include <inttypes.h>
#include <string.h>

#include "fuzz.h"

enum { HEADER_BYTES = sizeof "#00000000 " - 1 };

/* The header's length, or 0 if there is none. */
static size_t read_header(const void *data, size_t size, uint32_t *knobs)
{
    *knobs = 0;
    char header[HEADER_BYTES + 1] = "";
    if (size >= HEADER_BYTES)
        memcpy(header, data, HEADER_BYTES);
    if (header[0] != '#' || strspn(header + 1, "0123456789abcdef") != 8 || header[9] != ' ')
        return 0;
    *knobs = (uint32_t)strtoul(header + 1, NULL, 16);
    return HEADER_BYTES;
}

fuzz_case fuzz_case_read(const uint8_t *data, size_t size)
{
    fuzz_case c;
    const size_t header = read_header(data, size, &c.knobs);
    c.len = size - header;
    c.text = malloc(c.len ? c.len : 1);
    MUST(c.text);
    if (c.len > 0)
        memcpy(c.text, data + header, c.len);
    return c;
}

void fuzz_case_free(fuzz_case *c)
{
    free(c->text);
    c->text = NULL;
}

uint32_t fuzz_draw(fuzz_case *c, uint32_t bound)
{
    const uint32_t drawn = c->knobs % bound;
    c->knobs /= bound;
    return drawn;
}

jt_options fuzz_draw_options(fuzz_case *c)
{
    static const uint32_t depths[16] = {[10] = 1, 2, 3, 7, 9, 33};
    jt_options opt = JT_OPTIONS_INIT;
    opt.flags = fuzz_draw(c, JT_REPLACE_BAD_UNICODE << 1);
    opt.max_depth = depths[fuzz_draw(c, 16)];
    opt.gpu = JT_GPU_OFF;
    return opt;
}

uint32_t fuzz_simd_kernels(void)
{
    uint32_t count = 0;
    while (jt_kernel_name(count + 1))
        count++;
    return count;
}

void fuzz_expect_same(const fuzz_case *c, const char *subject, const char *difference)
{
    if (!difference)
        return;
    fprintf(stderr, "%s: %s\n  text: %s\n", subject, difference, quoted(c->text, c->len));
    abort();
}

static uint32_t mutate_knobs(rng *r, uint32_t knobs)
{
    if (rng_one_in(r, 2))
        return knobs ^ (uint32_t)1 << rng_below(r, 32);
    /* Few flags at a time: each of several takes a parse off the fast path. */
    const uint64_t a = rng_next(r), b = rng_next(r);
    return (uint32_t)(a & (b | ~(uint64_t)0xFFF));
}

void fuzz_mutate(rng *r, text *input)
{
    uint32_t knobs;
    text_splice(input, 0, read_header(input->bytes, input->len, &knobs), NULL, 0);
    if (rng_one_in(r, 5))
        knobs = mutate_knobs(r, knobs);
    if (rng_one_in(r, 16)) {
        text_clear(input);
        generate_json(r, rng_below(r, 1000), input);
    } else {
        mutate_json(r, input);
    }
    char header[HEADER_BYTES + 1];
    snprintf(header, sizeof header, "#%08" PRIx32 " ", knobs);
    text_splice(input, 0, 0, header, knobs ? HEADER_BYTES : 0);
}
