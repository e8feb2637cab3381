/*
 * jt_decode_text against a parse with spans and a decode. The knobs choose the options, the kernel
 * and a random table. The decoder gets the input itself; then texts made for the table, some with
 * the input in place of a few values; and each of those damaged. No refusal may harm the last
 * result, and under a random max_memory no text's result may depend on those before it. What is
 * accepted goes through both encoders, which must agree, and through a round trip.
 */
#include "fuzz.h"
#include "struct/random_table.h"

enum { TEXTS = 3, DAMAGES = 3 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_case c = fuzz_case_read(data, size);
    jt_options opt = fuzz_draw_options(&c);
    rng r = {c.knobs + ((uint64_t)c.len << 32)};
    opt.kernel = jt_kernel_name(rng_below(&r, fuzz_simd_kernels() + 1));
    decoder_pair pair = pair_new(random_table(&r), opt);
    pair_limit(&pair, rng_below(&r, (size_t)4096 << rng_below(&r, 8)));
    pair_check_text(&pair, c.text, c.len);

    const text substitute = {c.text, c.len, c.len};
    text json = {0};
    for (size_t i = 0; i < TEXTS; i++) {
        text_clear(&json);
        generate_for_table(&r, pair.table.fields, i ? &substitute : NULL, &json);
        for (size_t damages = 0; damages <= DAMAGES; damages++) {
            pair_check_text(&pair, json.bytes, json.len);
            mutate_json(&r, &json);
        }
    }
    text_free(&json);
    pair_free(&pair);
    fuzz_case_free(&c);
    return 0;
}
