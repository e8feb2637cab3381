#include "field.h"

#include "bench/parsers/jtape_engines.h"

#define EVERY_LINEUP (LINEUP_ALL | LINEUP_FAST | LINEUP_ENGINES | LINEUP_COPYING)

static void add(field *f, entrant who, unsigned lineups)
{
    f->entrants[f->count] = who;
    f->lineups[f->count++] = lineups;
}

static void enter(field *f, const parser *p, unsigned lineups)
{
    if (!bench_wants_peer(f->run, p->name))
        return;
    if (p->introduce)
        p->introduce(f->run);
    add(f, (entrant){.with = p, .threads = 1}, lineups);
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

/* The first entrant of a race is the base of its ratios. */
field field_open(bench *b)
{
    field f = {.run = b, .all_agree = true};
    enter(&f, &jtape_stage1_parser, LINEUP_ALL);
    enter(&f, &jtape_copy_parser, LINEUP_COPYING);
    enter(&f, &jtape_inline_parser, EVERY_LINEUP);
    enter(&f, &jtape_parser, EVERY_LINEUP);
    add(&f, (entrant){&jtape_parser, "jtape two-pass", 1, hold_to_two_pass}, LINEUP_ENGINES);
#ifdef HAVE_simdjson
    if (!bench_wants_peer(b, simdjson_parser.name))
        simdjson_parser.introduce(b); /* On-Demand uses its stage 1 */
    enter(&f, &simdjson_parser, EVERY_LINEUP);
    enter(&f, &on_demand_for(bench_isa(b))->plain, EVERY_LINEUP);
    enter(&f, &on_demand_for(bench_isa(b))->raw_keys, EVERY_LINEUP);
#endif
#ifdef HAVE_yyjson
    enter(&f, &yyjson_parser, EVERY_LINEUP);
#endif
#ifdef HAVE_RapidJSON
    enter(&f, &rapidjson_parser, LINEUP_ALL);
#endif
#ifdef HAVE_libcjson
    enter(&f, &cjson_parser, LINEUP_ALL);
#endif
#ifdef HAVE_jansson
    enter(&f, &jansson_parser, LINEUP_ALL);
#endif
#ifdef HAVE_json_c
    enter(&f, &json_c_parser, LINEUP_ALL);
#endif
    return f;
}

bool field_admits(field *f, const char *workload, bool fresh)
{
    if (!heat_is_wanted(f->run, workload, fresh))
        return false;
    if (f->counting)
        bench_expect(f->run, 1);
    return !f->counting && !bench_skip_if_late(f->run);
}

void field_race(field *f, unsigned lineups, const heat *h)
{
    entrant chosen[MAX_ENTRANTS];
    size_t count = 0;
    for (size_t i = 0; i < f->count; i++)
        if (f->lineups[i] & lineups)
            chosen[count++] = f->entrants[i];
    f->all_agree &= heat_run(f->run, h, chosen, count);
}
