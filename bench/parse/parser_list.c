#include "parser_list.h"

#include "bench/parsers/jtape_engines.h"

#define EVERY_GROUP (GROUP_ALL | GROUP_FAST | GROUP_ENGINES | GROUP_COPYING)

static void add(parser_list *f, entrant who, unsigned groups)
{
    f->entrants[f->count] = who;
    f->groups[f->count++] = groups;
}

static void enter(parser_list *f, const parser *p, unsigned groups)
{
    if (!bench_wants_peer(f->run, p->name))
        return;
    if (p->introduce)
        p->introduce(f->run);
    add(f, (entrant){.with = p, .threads = 1}, groups);
}

#ifdef HAVE_simdjson
static const on_demand *on_demand_for(const char *isa)
{
#if defined(__x86_64__)
    if (strcmp(isa, "avx512") == 0)
        return &on_demand_avx512;
    if (strcmp(isa, "avx2") == 0)
        return &on_demand_avx2;
    if (strcmp(isa, "sse42") == 0)
        return &on_demand_sse42;
#endif
    (void)isa;
    return &on_demand_base;
}
#endif

/* The first entrant of a comparison is the base of its ratios. */
parser_list parser_list_open(bench *b)
{
    parser_list f = {.run = b, .all_agree = true};
    enter(&f, &jtape_stage1_parser, GROUP_ALL);
    enter(&f, &jtape_copy_parser, GROUP_COPYING);
    enter(&f, &jtape_inline_parser, EVERY_GROUP);
    enter(&f, &jtape_parser, EVERY_GROUP);
    add(&f, (entrant){&jtape_parser, "jtape two-pass", 1, hold_to_two_pass}, GROUP_ENGINES);
#ifdef HAVE_simdjson
    if (!bench_wants_peer(b, simdjson_parser.name))
        simdjson_parser.introduce(b); /* On-Demand uses its stage 1 */
    enter(&f, &simdjson_parser, EVERY_GROUP);
    enter(&f, &on_demand_for(bench_isa(b))->plain, EVERY_GROUP);
    enter(&f, &on_demand_for(bench_isa(b))->raw_keys, EVERY_GROUP);
#endif
#ifdef HAVE_yyjson
    enter(&f, &yyjson_parser, EVERY_GROUP);
#endif
#ifdef HAVE_RapidJSON
    enter(&f, &rapidjson_parser, GROUP_ALL);
#endif
#ifdef HAVE_libcjson
    enter(&f, &cjson_parser, GROUP_ALL);
#endif
#ifdef HAVE_jansson
    enter(&f, &jansson_parser, GROUP_ALL);
#endif
#ifdef HAVE_json_c
    enter(&f, &json_c_parser, GROUP_ALL);
#endif
    return f;
}

bool parser_list_admits(parser_list *f, const char *workload, bool fresh)
{
    if (!job_is_wanted(f->run, workload, fresh))
        return false;
    if (f->counting)
        bench_expect(f->run, 1);
    return !f->counting && !bench_skip_if_late(f->run);
}

void parser_list_compare(parser_list *f, unsigned groups, const parser_job *h)
{
    entrant chosen[MAX_ENTRANTS];
    size_t count = 0;
    for (size_t i = 0; i < f->count; i++)
        if (f->groups[i] & groups)
            chosen[count++] = f->entrants[i];
    f->all_agree &= job_run(f->run, h, chosen, count);
}
