/* The messages other than orders. */
#include "corpus/emit.h"
#include "tasks.h"

corpus_text generate_report(uint64_t seed)
{
    emitter e = emit_start(seed);
    emit_open(&e, NULL, '{');
    emit_token(&e, "device", "dev-", 8);
    emit_integer(&e, "seq", 7);
    emit_id(&e, "time", 13);
    emit_decimal(&e, "lat", -80, 80, 6);
    emit_decimal(&e, "lon", -170, 170, 6);
    emit_decimal(&e, "altitude", 0, 3000, 1);
    emit_decimal(&e, "speed", 0, 130, 2);
    emit_raw(&e, ",\"rssi\":-%u", emit_between(&e, 30, 110));
    emit_bool(&e, "charging", 30);
    emit_open(&e, "samples", '[');
    for (unsigned i = emit_between(&e, 1, MOST_SAMPLES); i > 0; i--) {
        emit_open(&e, NULL, '{');
        emit_id(&e, "t", 13);
        emit_decimal(&e, "x", -20, 20, 4);
        emit_decimal(&e, "y", -20, 20, 4);
        emit_decimal(&e, "z", -20, 20, 4);
        emit_integer(&e, "level", 5);
        emit_close(&e, '}');
    }
    emit_close(&e, ']');
    emit_close(&e, '}');
    return emit_finish(&e);
}

corpus_text generate_log_entry(uint64_t seed)
{
    /* Each key follows a letter for its kind of value. */
    static const char *const members[40] = {"srequest_id",      "ltimestamp",   "shost",
                                            "sregion",          "szone",        "smethod",
                                            "sscheme",          "wpath",        "wquery",
                                            "sprotocol",        "sremote_addr", "iremote_port",
                                            "wuser_agent",      "sreferrer",    "ibytes_in",
                                            "ibytes_out",       "istatus",      "supstream",
                                            "iupstream_status", "dconnect_ms",  "dfirst_byte_ms",
                                            "dduration_ms",     "bcache_hit",   "scache_key",
                                            "stls_version",     "scipher",      "bresumed",
                                            "scountry",         "iasn",         "dlatitude",
                                            "dlongitude",       "strace_id",    "sspan_id",
                                            "bsampled",         "iretries",     "nerror",
                                            "suser_id",         "stenant",      "splan",
                                            "irate_remaining"};
    emitter e = emit_start(seed);
    emit_open(&e, NULL, '{');
    for (size_t i = 0; i < BENCH_COUNT(members); i++) {
        const char kind = members[i][0], *const key = members[i] + 1;
        if (kind == 's' || kind == 'w')
            emit_token(&e, key, "", emit_between(&e, 3, kind == 's' ? 16 : 60));
        else if (kind == 'i')
            emit_integer(&e, key, 5);
        else if (kind == 'l')
            emit_id(&e, key, 13);
        else if (kind == 'd')
            emit_decimal(&e, key, 0, 900, 3);
        else if (kind == 'b')
            emit_bool(&e, key, 50);
        else
            emit_literal(&e, key, "null");
    }
    emit_close(&e, '}');
    return emit_finish(&e);
}

corpus_text generate_counters(uint64_t seed)
{
    emitter e = emit_start(seed);
    emit_open(&e, NULL, '{');
    emit_id(&e, "id", 16);
    emit_integer(&e, "bytes_in", 12);
    emit_integer(&e, "bytes_out", 12);
    emit_id(&e, "started", 10);
    emit_raw(&e, ",\"balance\":%d", (int)emit_between(&e, 0, 2000000) - 500000);
    emit_integer(&e, "requests", 8);
    emit_integer(&e, "errors", 4);
    emit_integer(&e, "retries", 2);
    emit_raw(&e, ",\"delta\":%d", (int)emit_between(&e, 0, 2000) - 1000);
    emit_integer(&e, "shard", 3);
    emit_integer(&e, "port", 4);
    emit_integer(&e, "workers", 2);
    emit_close(&e, '}');
    return emit_finish(&e);
}

static void emit_tool(emitter *e)
{
    emit_open(e, NULL, '{');
    emit_literal(e, "type", "\"function\"");
    emit_open(e, "function", '{');
    emit_token(e, "name", "get_", 8);
    emit_prose(e, "description", EMIT_LATIN, 20, 0);
    emit_open(e, "parameters", '{');
    emit_literal(e, "type", "\"object\"");
    emit_open(e, "properties", '{');
    static const char *const names[] = {"query", "limit", "unit", "location"};
    for (unsigned i = emit_between(e, 1, BENCH_COUNT(names)); i-- > 0;) {
        emit_open(e, names[i], '{');
        emit_literal(e, "type", "\"string\"");
        emit_prose(e, "description", EMIT_LATIN, 10, 0);
        emit_close(e, '}');
    }
    emit_close(e, '}');
    emit_literal(e, "required", "[\"query\"]");
    for (size_t i = 0; i < 3; i++)
        emit_close(e, '}');
}

/* In turn: a question, a call of a tool, its result and an answer. */
static void emit_chat_message(emitter *e, unsigned turn, emit_script script)
{
    emit_open(e, NULL, '{');
    emit_literal(e, "role", turn == 0 ? "\"user\"" : turn == 2 ? "\"tool\"" : "\"assistant\"");
    if (turn == 1) {
        emit_open(e, "tool_calls", '[');
        emit_open(e, NULL, '{');
        emit_token(e, "id", "call_", 24);
        emit_literal(e, "type", "\"function\"");
        emit_open(e, "function", '{');
        emit_token(e, "name", "get_", 8);
        emit_raw(e, ",\"arguments\":\"{\\\"query\\\":\\\"item\\\",\\\"limit\\\":%u}\"",
                 emit_between(e, 1, 500));
        emit_close(e, '}');
        emit_close(e, '}');
        emit_close(e, ']');
    } else if (turn == 0 && emit_chance(e, 30)) {
        emit_open(e, "content", '[');
        emit_open(e, NULL, '{');
        emit_literal(e, "type", "\"text\"");
        emit_prose(e, "text", script, 40, 3);
        emit_close(e, '}');
        emit_close(e, ']');
    } else {
        emit_prose(e, "content", script, turn == 3 ? 120 : 40, 3);
    }
    if (turn == 2)
        emit_token(e, "tool_call_id", "call_", 24);
    emit_close(e, '}');
}

corpus_text generate_chat(uint64_t seed)
{
    emitter e = emit_start(seed);
    const emit_script script = emit_chance(&e, 80) ? EMIT_LATIN : EMIT_HAN;
    emit_open(&e, NULL, '{');
    emit_token(&e, "model", "model-", 4);
    emit_open(&e, "messages", '[');
    for (unsigned i = 0; i < 40; i++)
        emit_chat_message(&e, i % 4, script);
    emit_close(&e, ']');
    emit_open(&e, "tools", '[');
    for (unsigned i = emit_between(&e, 1, 6); i > 0; i--)
        emit_tool(&e);
    emit_close(&e, ']');
    emit_decimal(&e, "temperature", 0, 1, 1);
    emit_bool(&e, "stream", 50);
    emit_close(&e, '}');
    return emit_finish(&e);
}
