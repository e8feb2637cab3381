#include "stream/survey.h"

#include "base/locate.h"
#include "engine/cuts.h"
#include "engine/engine.h"
#include "os/cancel.h"
#include "os/file.h"
#include "os/workers.h"

/* A cut is sought within CUT_REACH of a stretch's end. The threads live for one round of them. */
#ifdef JT_TINY
enum { CUT_REACH = 24, ROUND_STRETCHES = 6, THREAD_STRETCHES = 2 };
#else
enum { CUT_REACH = 8 << 10, ROUND_STRETCHES = 1024, THREAD_STRETCHES = 8 };
#endif

/* A thread takes less than SURVEYOR_MEMORY. With MOST_SURVEYORS, memory can keep up no longer. */
enum { MOST_SURVEYORS = 32, SURVEYOR_MEMORY = 4 << 20 };

typedef struct finding {
    size_t start; /* of the outline's text, in the survey's; 0 if there is none */
    jt_outline outline;
} finding;

typedef struct survey {
    const jt_survey_text *text;
    const jt_settings *settings;
    size_t from;                  /* where the round's first stretch starts */
    jt_doc *docs[MOST_SURVEYORS]; /* each thread's tape, and its buffer for a file */
    finding findings[ROUND_STRETCHES];
} survey;

/* NULL if a file fails, or has shrunk. */
static const char *read_stretch(const jt_survey_text *text, jt_doc *doc, size_t from, size_t len)
{
    if (text->bytes)
        return text->bytes + from;
    if (!jt_doc_reserve(doc, &doc->own_text, JT_SURVEY_STRETCH + CUT_REACH))
        return NULL;
    char *const bytes = doc->own_text.bytes;
    return jt_file_read_at(text->fd, bytes, len, text->position + from) == (ptrdiff_t)len ? bytes
                                                                                          : NULL;
}

/* It sees the same bytes for the end of one stretch as for the start of the next. */
static size_t guess_cut(const uint8_t *bytes)
{
    return jt_find_cut(bytes, 0, CUT_REACH, jt_guess_in_string(bytes, 0, CUT_REACH));
}

static bool draw_outline(const jt_segment *segment, jt_outline *outline)
{
    outline->count = 0;
    for (const jt_edge *edge = segment->edges; edge; edge = edge->next, outline->count++) {
        if (outline->count == JT_COUNT_OF(outline->edges))
            return false;
        outline->edges[outline->count].nesting = (uint32_t)edge->nesting;
        outline->edges[outline->count].kind = (uint8_t)edge->kind;
        outline->edges[outline->count].bracket = jt_tape_is_object(edge->children) ? '{' : '[';
    }
    return true;
}

static void survey_stretch(void *context, size_t worker, size_t i)
{
    survey *const v = context;
    jt_doc *const doc = v->docs[worker];
    finding *const found = &v->findings[i];
    found->start = 0;
    const size_t from = v->from + i * JT_SURVEY_STRETCH;
    jt_doc_reset(doc);
    const char *const text = read_stretch(v->text, doc, from, JT_SURVEY_STRETCH + CUT_REACH);
    if (!text)
        return;
    const uint8_t *const bytes = (const uint8_t *)text;
    const size_t begin = guess_cut(bytes);
    const size_t end = JT_SURVEY_STRETCH + guess_cut(bytes + JT_SURVEY_STRETCH);
    if (begin == CUT_REACH || end == JT_SURVEY_STRETCH + CUT_REACH)
        return;

    doc->text = (jt_str){text, end};
    doc->builder.scratch.for_many = true;
    jt_doc_start_tape(doc);
    const jt_producer producer = {
        .kernel = v->settings->kernel, .flags = v->settings->flags, .builder = &doc->builder};
    jt_segment segment;
    if (!jt_produce(&producer, (jt_text_range){bytes, begin, end, true, true}, &segment) ||
        !draw_outline(&segment, &found->outline))
        return;
    found->start = from + begin + 1;
    found->outline.len = end - begin;
    found->outline.extent =
        jt_location_after((jt_location){1, 1}, (jt_str){text + begin + 1, end - begin});
}

/* Feeds the checker the text from `*done` up to `to`. False at an error, or if a file fails. */
static bool feed_up_to(const survey *v, jt_checker *c, size_t *done, size_t to)
{
    while (*done < to && c->err.status == JT_OK) {
        const size_t len = jt_min(to - *done, JT_SURVEY_STRETCH);
        const char *const bytes = read_stretch(v->text, v->docs[0], *done, len);
        if (!bytes)
            return false;
        jt_checker_feed(c, (jt_str){bytes, len});
        *done += len;
    }
    return c->err.status == JT_OK;
}

static size_t run_rounds(survey *v, jt_checker *c, size_t threads, size_t stretches)
{
    size_t done = 0;
    for (v->from = 0; stretches > 0;) {
        const size_t count = jt_min(stretches, ROUND_STRETCHES);
        jt_run_tasks(threads, count, survey_stretch, v);
        for (const finding *found = v->findings; found < v->findings + count; found++) {
            if (found->start == 0 || found->start < done) /* the latter, if a file was changed */
                continue;
            if (!feed_up_to(v, c, &done, found->start))
                return done;
            done += jt_checker_leap(c, &found->outline) ? found->outline.len : 0;
        }
        stretches -= count;
        v->from += count * JT_SURVEY_STRETCH;
        if (!feed_up_to(v, c, &done, v->from))
            break;
    }
    return done;
}

static size_t surveyors_for(const jt_settings *settings, size_t stretches)
{
    if (!settings->kernel->parse || settings->flags & (JT_ALLOW_COMMENTS | JT_REJECT_DUPLICATES))
        return 0;
    const size_t affordable = settings->max_memory
                                  ? jt_min(settings->max_memory / SURVEYOR_MEMORY, MOST_SURVEYORS)
                                  : MOST_SURVEYORS;
    const size_t useful = jt_min(stretches / THREAD_STRETCHES, affordable);
    return useful < 2 ? useful : jt_min(jt_thread_count(settings->threads), useful);
}

size_t jt_survey(jt_checker *c, const jt_survey_text *text)
{
    const size_t stretches =
        text->len < CUT_REACH ? 0 : (text->len - CUT_REACH) / JT_SURVEY_STRETCH;
    const size_t wanted = c->err.status == JT_OK ? surveyors_for(&c->settings, stretches) : 0;
    survey *const v = wanted > 1 ? jt_heap_allocate(c->heap, sizeof *v) : NULL;
    if (!v)
        return 0;
    const int cancel_state = jt_cancel_put_off();
    jt_settings settings = c->settings;
    settings.max_memory = SURVEYOR_MEMORY;
    v->text = text;
    v->settings = &settings;
    size_t threads = 0;
    while (threads < wanted && (v->docs[threads] = jt_doc_create(&settings, SIZE_MAX, NULL)))
        threads++;
    const size_t done = threads > 1 ? run_rounds(v, c, threads, stretches) : 0;
    while (threads > 0)
        jt_doc_free(v->docs[--threads]);
    jt_heap_release(c->heap, v, sizeof *v);
    jt_cancel_restore(cancel_state);
    return done;
}
