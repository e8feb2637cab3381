/* The fast paths for numbers and escapes fall back in silence. These tests see that they ran. */
#include "base/assert.h"
#include "setup.h"

#ifdef JT_ASSERTIONS

enum { COPIES = 40 };

static const char *watched;
static size_t passes;

void jt_witness_hook(const char *path)
{
    passes += watched && strcmp(path, watched) == 0;
}

static size_t count_passes(const jt_options *opt, const char *path, const char *member)
{
    text json = {0};
    text_add(&json, "{");
    text_repeat(&json, member, COPIES);
    text_add(&json, "\"\":0}");
    jt_doc *const doc = jt_doc_new(opt, NULL);
    watched = path;
    passes = 0;
    cr_assert_eq(jt_parse_into(doc, json.bytes, json.len, NULL), JT_OK);
    jt_doc_free(doc);
    text_free(&json);
    return passes;
}

/* Both ways, since a witness that is never passed would show nothing. */
static void expect_slow_path_only_for(const char *path, const char *rare, const char *common)
{
    jt_options opt = JT_OPTIONS_INIT;
    FOR_EACH_SIMD_KERNEL (opt) {
        cr_expect_geq(count_passes(&opt, path, rare), COPIES, "%s, %s", opt.kernel, rare);
        cr_expect_lt(count_passes(&opt, path, common), COPIES / 2, "%s, %s", opt.kernel, common);
    }
}

TestSuite(witness, .init = insist_on_short);

Test(witness, usual_numbers_are_read_in_the_loop)
{
    expect_slow_path_only_for("unusual number", "\"a\":1e5,",
                              "\"a\":[12345678901234,-7,0,-0.1234567890123456],\"b\":1.25,");
}

Test(witness, a_value_is_read_by_the_bits_of_its_key)
{
    expect_slow_path_only_for("value apart from its key", "\"a\":null,", "\"a\":\"b\",\"c\": 1,");
}

Test(witness, short_escapes_need_no_general_loop)
{
    static const char rare[] = "\"a\":\"\\u00e9\",", common[] = "\"a\":\"b\\r\\nc\\\\\",";
    expect_slow_path_only_for("general escapes", rare, common);
    jt_engine_prefer(JT_ENGINE_TWO_PASS);
    expect_slow_path_only_for("general escapes", rare, common);
}

#endif
