#include "stream/check/survey.h"

#include "base/locate.h"
#include "engine/cuts.h"
#include "engine/engine.h"
#include "os/cancel.h"
#include "os/file.h"
#include "os/workers.h"

/*
 * Threads seek a cut within CUT_REACH after a stretch's end, and live for one round of stretches.
 * One thread alone seeks it within the last SHORT_REACH, since it must copy what comes after.
 */
#ifdef JT_TINY
enum { CUT_REACH = 24, SHORT_REACH = 16, ROUND_STRETCHES = 6, THREAD_STRETCHES = 2 };
#else
enum { CUT_REACH = 8 << 10, SHORT_REACH = 1 << 10, ROUND_STRETCHES = 1024, THREAD_STRETCHES = 8 };
#endif

/* A thread takes less than SURVEYOR_MEMORY. With MOST_SURVEYORS, memory can keep up no longer. */
enum { MOST_SURVEYORS = 32, SURVEYOR_MEMORY = 4 << 20 };

typedef struct finding {
    size_t start; /* of the outline's text; 0 if there is none */
    jt_outline outline;
} finding;

static bool suits_engines(const jt_settings *settings)
{
    return settings->kernel->parse &&
           !(settings->flags & (JT_ALLOW_COMMENTS | JT_REJECT_DUPLICATES));
}

/* `reach` if there is none. The end of one stretch gets the same guess as the start of the next. */
static size_t guess_cut(const uint8_t *bytes, size_t reach)
{
    return jt_find_cut(bytes, 0, reach, jt_guess_in_string(bytes, 0, reach));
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

/* From the first cut in `text` to the first in its last `reach` bytes. `doc` lends its builder. */
static void outline_stretch(jt_doc *doc, jt_str text, size_t reach, finding *found)
{
    const uint8_t *const bytes = (const uint8_t *)text.ptr;
    const size_t last = text.len - reach;
    const size_t begin = guess_cut(bytes, reach), end = last + guess_cut(bytes + last, reach);
    found->start = 0;
    if (begin == reach || end == text.len)
        return;
    jt_doc_reset(doc);
    doc->text = text;
    doc->builder.scratch.for_many = true;
    jt_doc_start_tape(doc);
    const jt_producer producer = {
        .kernel = doc->settings.kernel, .flags = doc->settings.flags, .builder = &doc->builder};
    jt_segment segment;
    if (!jt_produce(&producer, (jt_text_range){bytes, begin, end, true, true}, &segment) ||
        !draw_outline(&segment, &found->outline))
        return;
    found->start = begin + 1;
    found->outline.len = end - begin;
    found->outline.extent =
        jt_location_after((jt_location){1, 1}, (jt_str){text.ptr + begin + 1, end - begin});
}

/* ---- One thread ------------------------------------------------------------------------------ */

/* The checker has a document only once it has looked at a first piece. */
void jt_survey_alone(jt_checker *c, jt_str text)
{
    const size_t limit = c->settings.max_memory;
    const bool may_leap = suits_engines(&c->settings) && (!limit || limit >= SURVEYOR_MEMORY);
    for (size_t at = 0; at < text.len && c->err.status == JT_OK;) {
        const jt_str stretch = {text.ptr + at, jt_min(text.len - at, JT_SURVEY_STRETCH)};
        finding found = {.start = 0};
        if (may_leap && c->doc && stretch.len >= 4 * SHORT_REACH)
            outline_stretch(c->doc, stretch, SHORT_REACH, &found);
        size_t done = found.start;
        jt_checker_feed(c, (jt_str){stretch.ptr, done});
        if (found.start > 0 && jt_checker_leap(c, &found.outline)) {
            done += found.outline.len;
            jt_checker_recall(c, (jt_str){stretch.ptr, done});
        }
        jt_checker_feed(c, (jt_str){stretch.ptr + done, stretch.len - done});
        at += stretch.len;
    }
}

/* ---- Many ------------------------------------------------------------------------------------ */

typedef struct survey {
    const jt_survey_text *text;
    size_t from;                  /* where the round's first stretch starts */
    jt_doc *docs[MOST_SURVEYORS]; /* each thread's tape, and its buffer for a file */
    finding findings[ROUND_STRETCHES];
} survey;

/* NULL if a file fails, or has shrunk. */
static const char *read_stretch(const jt_survey_text *text, jt_doc *doc, size_t from, size_t len)
{
    if (text->bytes)
        return text->bytes + from;
    if (!jt_doc_reserve(doc, &doc->own_text, JT_SURVEY_STRETCH + CUT_REACH + 2 * JT_READ_ALIGNMENT))
        return NULL;
    const size_t position = text->position + from;
    char *const bytes = jt_buffer_aligned(&doc->own_text) + position % JT_READ_ALIGNMENT;
    return jt_file_read_at(text->fd, bytes, len, position) == (ptrdiff_t)len ? bytes : NULL;
}

static void survey_stretch(void *context, size_t worker, size_t i)
{
    survey *const v = context;
    finding *const found = &v->findings[i];
    const size_t from = v->from + i * JT_SURVEY_STRETCH, len = JT_SURVEY_STRETCH + CUT_REACH;
    const char *const text = read_stretch(v->text, v->docs[worker], from, len);
    found->start = 0;
    if (text)
        outline_stretch(v->docs[worker], (jt_str){text, len}, CUT_REACH, found);
    found->start += found->start > 0 ? from : 0;
}

/* Before the checker reads on from `at`, if it has just leapt there. */
static void recall_text(const survey *v, jt_checker *c, size_t at)
{
    if (c->err.status != JT_OK || c->excerpt_len > 0 || c->text.len > c->stand_in)
        return;
    const size_t len = jt_min(at, jt_min(JT_EXCERPT_BYTES, JT_SURVEY_STRETCH));
    const char *const bytes = read_stretch(v->text, v->docs[0], at - len, len);
    if (bytes)
        jt_checker_recall(c, (jt_str){bytes, len});
}

/* Feeds the checker the text from `*done` up to `to`. False at an error, or if a file fails. */
static bool feed_up_to(const survey *v, jt_checker *c, size_t *done, size_t to)
{
    if (*done < to)
        recall_text(v, c, *done);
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
    recall_text(v, c, done);
    return done;
}

static size_t surveyors_for(const jt_settings *settings, size_t stretches)
{
    if (!suits_engines(settings))
        return 0;
    const size_t affordable = settings->max_memory
                                  ? jt_min(settings->max_memory / SURVEYOR_MEMORY, MOST_SURVEYORS)
                                  : MOST_SURVEYORS;
    const size_t useful = jt_min(stretches / THREAD_STRETCHES, affordable);
    return useful < 2 ? useful : jt_min(jt_thread_count(settings->threads), useful);
}

size_t jt_survey_on_threads(jt_checker *c, const jt_survey_text *text)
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
