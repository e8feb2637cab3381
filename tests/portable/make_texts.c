/*
 * Writes the texts that digest.c reads: each is its length in digits, a newline, and its bytes.
 * They are made once, on the host, because compilers differ in the order in which they draw random
 * numbers.
 */
#include "support/files.h"
#include "support/generate.h"

static void put_text(const char *path, const text *json, void *context)
{
    (void)path, (void)context;
    printf("%zu\n", json->len);
    fwrite(json->bytes, 1, json->len, stdout);
}

/* A valid text, and two changes of it. */
static void put_with_changes(rng *r, text *json)
{
    put_text(NULL, json, NULL);
    for (int i = 0; i < 2; i++) {
        mutate_json(r, json);
        put_text(NULL, json, NULL);
    }
    text_clear(json);
}

/* For the tables of tests/struct: sample.h takes the first half of the members, and event.h the
 * rest. */
static void add_struct(rng *r, text *json)
{
    static const char *const numbers[] = {"i8",  "u8",  "i16",     "u16",   "i32", "u32",
                                          "i64", "u64", "percent", "ratio", "id",  "balance"};
    static const char *const strings[] = {"view", "name", "note", "any", "extra"};
    text_printf(json, "{\"%s\":", RNG_PICK(r, numbers));
    generate_number(r, json);
    text_printf(json, ",\"%s\":", RNG_PICK(r, strings));
    generate_string(r, json);
    text_printf(json,
                ",\"i16\":-%zu,\"paint\":\"blue\",\"items\":[{\"sku\":\"a\",\"qty\":258}],\"grid\":"
                "[[1,-2]],"
                "\"tags\":[\"x\"],\"labels\":{\"a\":1},\"paid\":{\"type\":\"bank\",\"iban\":\"b\","
                "\"cents\":66051}}",
                rng_below(r, 33000));
}

int main(void)
{
    rng r = {11};
    text json = {0};
    for (uint64_t round = 0; round < 120; round++) {
        generate_json(&r, rng_below(&r, round % 40 ? 500 : 12000), &json);
        put_with_changes(&r, &json);
        generate_alike(&r, round / 8, round % 8 ? 600 : 6000, &json);
        put_with_changes(&r, &json);
        add_struct(&r, &json);
        put_with_changes(&r, &json);
        for (int i = 0; i < 30; i++) {
            text_add(&json, i ? "," : "[");
            generate_number(&r, &json);
        }
        text_add(&json, "]");
        put_with_changes(&r, &json);
    }
    text_free(&json);
    const char *const suite = data_path("JSONTestSuite/test_parsing");
    if (suite)
        each_file(suite, "*.json", put_text, NULL);
    return fclose(stdout) != 0;
}
