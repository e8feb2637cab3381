/* The scalar kernel's short ways fall back in silence. These tests see that they were taken. */
#include "base/assert.h"
#include "support/expect.h"

#ifdef JT_ASSERTIONS

static const char *watched;
static size_t passes;

void jt_witness_hook(const char *path)
{
    passes += watched && strcmp(path, watched) == 0;
}

static size_t count_passes(const char *path, const char *json, uint32_t flags)
{
    const jt_options opt = {.flags = flags, .kernel = "scalar"};
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    cr_assert_eq(jt_parse_into(doc, json, strlen(json), NULL), JT_OK); /* which grows its arena */
    watched = path;
    passes = 0;
    cr_assert_eq(jt_parse_into(doc, json, strlen(json), NULL), JT_OK);
    watched = NULL;
    jt_doc_free(doc);
    return passes;
}

Test(witnesses, common_tokens_need_no_call)
{
    const char *const common =
        "{\"key\":[\"text\",0,-12,123456789012345678,-0.25,65.61361699999997,true,false,null,{}]}";
    cr_expect_eq(count_passes("uncommon scalar", common, 0), 0);
    cr_expect_eq(count_passes("uncommon scalar", "[1e3,\"\\n\",-0,{}]", 0), 3);
}

Test(witnesses, an_escaped_string_is_read_once)
{
    const char *const json = "[\"a\\n\\\"\\u00e9\"]";
    cr_expect_eq(count_passes("string read twice", json, 0), 0);
    cr_expect_eq(count_passes("string read twice", json, JT_REPLACE_BAD_UNICODE), 1);
}

#endif
