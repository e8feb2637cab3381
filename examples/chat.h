/* A chat completion with tool calls, after OpenAI's public schema: its request and its reply. */
#ifndef EXAMPLES_CHAT_H
#define EXAMPLES_CHAT_H

#include <jtape/struct.h>

/* ---- Messages -------------------------------------------------------------------------------- */

/* New kinds of part keep coming. One that is not known is passed on as it is. */
enum { PART_TEXT, PART_IMAGE, PART_UNKNOWN };

typedef struct chat_image {
    jt_str url;
    enum { DETAIL_AUTO, DETAIL_LOW, DETAIL_HIGH } detail;
    bool has_detail;
} chat_image;

typedef struct chat_part {
    jt_open_enum type;
    union {
        jt_str text;
        chat_image image;
        jt_others unknown;
    } as;
} chat_part;

static const char *const detail_names[] = {"auto", "low", "high"};
static const jt_field image_fields[] = {
    JT_FIELD("url", JT_AS_STR(chat_image, url), JT_REQUIRED),
    JT_FIELD("detail", JT_AS_ENUM(chat_image, detail, detail_names),
             JT_OPTIONAL_NOT_NULL_IF(chat_image, has_detail)),
    JT_IGNORE_OTHER_KEYS,
};
static const jt_field text_part_fields[] = {
    JT_FIELD("text", JT_AS_STR(chat_part, as.text), JT_REQUIRED),
    JT_IGNORE_OTHER_KEYS,
};
static const jt_field image_part_fields[] = {
    JT_FIELD("image_url", JT_AS_STRUCT(chat_part, as.image, image_fields), JT_REQUIRED),
    JT_IGNORE_OTHER_KEYS,
};
static const jt_field unknown_part_fields[] = {JT_KEEP_OTHER_KEYS(chat_part, as.unknown)};
static const char *const part_names[] = {"text", "image_url"};
static const jt_field *const part_cases[] = {text_part_fields, image_part_fields,
                                             unknown_part_fields};
static const jt_field part_fields[] = {
    JT_UNION_FIELD("type", JT_AS_OPEN_ENUM(chat_part, type, part_names), part_cases),
    JT_IGNORE_OTHER_KEYS,
};

typedef struct chat_content {
    enum { CONTENT_TEXT, CONTENT_PARTS } form;
    jt_str text;
    chat_part *parts;
    size_t part_count;
} chat_content;

static const jt_field content_fields[] = {
    JT_FIELD(NULL, JT_AS_STR(chat_content, text), JT_REQUIRED),
    JT_LIST_FIELD(NULL, chat_content, parts, JT_AS_STRUCT(chat_content, parts[0], part_fields),
                  JT_AS_RANGE(chat_content, part_count, 1, SIZE_MAX), JT_REQUIRED),
    JT_ONE_OF_THESE(chat_content, form),
};

/* A call, a tool and a choice of tool are all {"type": "function", "function": ...}. */
typedef enum tool_type { TOOL_FUNCTION } tool_type;
static const char *const tool_types[] = {"function"};

typedef struct chat_arguments {
    jt_str name, arguments;
} chat_arguments;

typedef struct chat_call {
    jt_str id;
    tool_type type;
    chat_arguments function;
} chat_call;

static const jt_field arguments_fields[] = {
    JT_FIELD("name", JT_AS_STR(chat_arguments, name), JT_REQUIRED),
    JT_FIELD("arguments", JT_AS_STR(chat_arguments, arguments), JT_REQUIRED),
    JT_IGNORE_OTHER_KEYS,
};
static const jt_field call_fields[] = {
    JT_FIELD("id", JT_AS_STR(chat_call, id), JT_REQUIRED),
    JT_FIELD("type", JT_AS_ENUM(chat_call, type, tool_types), JT_REQUIRED),
    JT_FIELD("function", JT_AS_STRUCT(chat_call, function, arguments_fields), JT_REQUIRED),
    JT_IGNORE_OTHER_KEYS,
};

typedef enum chat_role {
    ROLE_DEVELOPER,
    ROLE_SYSTEM,
    ROLE_USER,
    ROLE_ASSISTANT,
    ROLE_TOOL
} chat_role;

typedef struct chat_message {
    chat_role role;
    jt_presence content_state; /* of an assistant's; the others always have content */
    chat_content content;
    jt_str name, tool_call_id;
    chat_call *calls;
    size_t call_count;
} chat_message;

static const jt_field speaker_fields[] = {
    JT_FIELD("content", JT_AS_STRUCT(chat_message, content, content_fields), JT_REQUIRED),
    JT_FIELD("name", JT_AS_STR(chat_message, name), JT_OPTIONAL_NOT_NULL),
    JT_IGNORE_OTHER_KEYS,
};
static const jt_field assistant_fields[] = {
    JT_FIELD("content", JT_AS_STRUCT(chat_message, content, content_fields),
             JT_NULLABLE(chat_message, content_state)),
    JT_FIELD("name", JT_AS_STR(chat_message, name), JT_OPTIONAL_NOT_NULL),
    JT_LIST_FIELD("tool_calls", chat_message, calls,
                  JT_AS_STRUCT(chat_message, calls[0], call_fields),
                  JT_AS_INTEGER(chat_message, call_count), JT_OPTIONAL_NOT_NULL),
    JT_IGNORE_OTHER_KEYS,
};
static const jt_field result_fields[] = {
    JT_FIELD("content", JT_AS_STRUCT(chat_message, content, content_fields), JT_REQUIRED),
    JT_FIELD("tool_call_id", JT_AS_STR(chat_message, tool_call_id), JT_REQUIRED),
    JT_IGNORE_OTHER_KEYS,
};
static const char *const role_names[] = {"developer", "system", "user", "assistant", "tool"};
static const jt_field *const role_cases[] = {speaker_fields, speaker_fields, speaker_fields,
                                             assistant_fields, result_fields};
static const jt_field message_fields[] = {
    JT_UNION_FIELD("role", JT_AS_ENUM(chat_message, role, role_names), role_cases),
    JT_IGNORE_OTHER_KEYS,
};

/* ---- Tools ----------------------------------------------------------------------------------- */

typedef struct any_object {
    jt_others members;
} any_object;

typedef struct chat_function {
    jt_str name, description;
    any_object *parameters;
    bool strict, has_strict;
} chat_function;

typedef struct chat_tool {
    tool_type type;
    chat_function function;
} chat_tool;

static const jt_field any_object_fields[] = {JT_KEEP_OTHER_KEYS(any_object, members)};
static const jt_field function_fields[] = {
    JT_FIELD("name", JT_AS_STR_RANGE(chat_function, name, 1, 64), JT_REQUIRED),
    JT_FIELD("description", JT_AS_STR(chat_function, description), JT_OPTIONAL_NOT_NULL),
    JT_POINTER_FIELD("parameters", chat_function, parameters,
                     JT_AS_STRUCT(chat_function, parameters[0], any_object_fields),
                     JT_OPTIONAL_NOT_NULL),
    JT_FIELD("strict", JT_AS_BOOL(chat_function, strict),
             JT_OPTIONAL_IF(chat_function, has_strict)),
    JT_IGNORE_OTHER_KEYS,
};
static const jt_field tool_fields[] = {
    JT_FIELD("type", JT_AS_ENUM(chat_tool, type, tool_types), JT_REQUIRED),
    JT_FIELD("function", JT_AS_STRUCT(chat_tool, function, function_fields), JT_REQUIRED),
    JT_IGNORE_OTHER_KEYS,
};

typedef struct tool_choice {
    enum { BY_MODE, BY_NAME } form;
    enum { MODE_AUTO, MODE_NONE, MODE_REQUIRED } mode;
    chat_tool named;
} tool_choice;

static const char *const mode_names[] = {"auto", "none", "required"};
static const jt_field tool_choice_fields[] = {
    JT_FIELD(NULL, JT_AS_ENUM(tool_choice, mode, mode_names), JT_REQUIRED),
    JT_FIELD(NULL, JT_AS_STRUCT(tool_choice, named, tool_fields), JT_REQUIRED),
    JT_ONE_OF_THESE(tool_choice, form),
};

/* ---- The request ----------------------------------------------------------------------------- */

typedef struct chat_stop {
    enum { STOP_AT_ONE, STOP_AT_ANY } form;
    jt_str texts[4];
    size_t count;
} chat_stop;

static const jt_field stop_fields[] = {
    JT_FIELD(NULL, JT_AS_STR(chat_stop, texts[0]), JT_REQUIRED),
    JT_ARRAY_FIELD(NULL, chat_stop, texts, JT_AS_STR(chat_stop, texts[0]),
                   JT_AS_RANGE(chat_stop, count, 1, 4), JT_REQUIRED),
    JT_ONE_OF_THESE(chat_stop, form),
};

typedef struct chat_bias {
    jt_str token;
    int8_t bias;
} chat_bias;

typedef struct chat_note {
    jt_str key, value;
} chat_note;

typedef struct chat_request {
    jt_str model, user;
    chat_message *messages;
    chat_tool *tools;
    chat_bias *biases;
    chat_note *metadata;
    size_t message_count, tool_count, bias_count, metadata_count;
    tool_choice choice;
    chat_stop stop;
    jt_open_enum tier;
    double temperature, top_p, frequency_penalty;
    int32_t n, max_tokens;
    bool stream, parallel_calls;
    struct {
        bool choice, stop, tier, temperature, top_p, frequency_penalty, n, max_tokens, stream,
            parallel_calls;
    } has;
    jt_others others; /* a proxy passes on what it does not know */
} chat_request;

static const char *const tier_names[] = {"auto", "default", "flex"};
static const jt_field request_fields[] = {
    JT_FIELD("model", JT_AS_STR(chat_request, model), JT_REQUIRED),
    JT_LIST_FIELD("messages", chat_request, messages,
                  JT_AS_STRUCT(chat_request, messages[0], message_fields),
                  JT_AS_RANGE(chat_request, message_count, 1, SIZE_MAX), JT_REQUIRED),
    JT_LIST_FIELD("tools", chat_request, tools, JT_AS_STRUCT(chat_request, tools[0], tool_fields),
                  JT_AS_RANGE(chat_request, tool_count, 0, 128), JT_OPTIONAL_NOT_NULL),
    JT_FIELD("tool_choice", JT_AS_STRUCT(chat_request, choice, tool_choice_fields),
             JT_OPTIONAL_NOT_NULL_IF(chat_request, has.choice)),
    JT_FIELD("parallel_tool_calls", JT_AS_BOOL(chat_request, parallel_calls),
             JT_OPTIONAL_NOT_NULL_IF(chat_request, has.parallel_calls)),
    JT_FIELD("temperature", JT_AS_DOUBLE_RANGE(chat_request, temperature, 0, 2),
             JT_OPTIONAL_IF(chat_request, has.temperature)),
    JT_FIELD("top_p", JT_AS_DOUBLE_RANGE(chat_request, top_p, 0, 1),
             JT_OPTIONAL_IF(chat_request, has.top_p)),
    JT_FIELD("frequency_penalty", JT_AS_DOUBLE_RANGE(chat_request, frequency_penalty, -2, 2),
             JT_OPTIONAL_IF(chat_request, has.frequency_penalty)),
    JT_FIELD("n", JT_AS_RANGE(chat_request, n, 1, 128), JT_OPTIONAL_IF(chat_request, has.n)),
    JT_FIELD("max_completion_tokens", JT_AS_INTEGER(chat_request, max_tokens),
             JT_OPTIONAL_IF(chat_request, has.max_tokens)),
    JT_FIELD("stop", JT_AS_STRUCT(chat_request, stop, stop_fields),
             JT_OPTIONAL_IF(chat_request, has.stop)),
    JT_FIELD("stream", JT_AS_BOOL(chat_request, stream), JT_OPTIONAL_IF(chat_request, has.stream)),
    JT_MAP_FIELD("logit_bias", chat_request, biases, token, JT_AS_RANGE(chat_bias, bias, -100, 100),
                 JT_AS_INTEGER(chat_request, bias_count), JT_OPTIONAL),
    JT_MAP_FIELD("metadata", chat_request, metadata, key, JT_AS_STR_RANGE(chat_note, value, 0, 512),
                 JT_AS_RANGE(chat_request, metadata_count, 0, 16), JT_OPTIONAL),
    JT_FIELD("service_tier", JT_AS_OPEN_ENUM(chat_request, tier, tier_names),
             JT_OPTIONAL_IF(chat_request, has.tier)),
    JT_FIELD("user", JT_AS_STR(chat_request, user), JT_OPTIONAL_NOT_NULL),
    JT_KEEP_OTHER_KEYS(chat_request, others),
};

/* ---- The reply ------------------------------------------------------------------------------- */

typedef struct chat_answer {
    chat_role role;
    jt_str content, refusal;
    chat_call *calls;
    size_t call_count;
} chat_answer;

typedef struct chat_choice {
    uint32_t index;
    chat_answer message;
    any_object *logprobs;
    enum { FINISH_STOP, FINISH_LENGTH, FINISH_TOOL_CALLS, FINISH_FILTER } finish_reason;
} chat_choice;

typedef struct chat_reply {
    jt_str id, model;
    enum { OBJECT_COMPLETION } object;
    int64_t created;
    chat_choice *choices;
    size_t choice_count;
} chat_reply;

static const char *const assistant_only[] = {NULL, NULL, NULL, "assistant"};
static const jt_field answer_fields[] = {
    JT_FIELD("role", JT_AS_ENUM(chat_answer, role, assistant_only), JT_REQUIRED),
    JT_FIELD("content", JT_AS_STR(chat_answer, content), JT_REQUIRED_NULLABLE),
    JT_FIELD("refusal", JT_AS_STR(chat_answer, refusal), JT_REQUIRED_NULLABLE),
    JT_LIST_FIELD("tool_calls", chat_answer, calls,
                  JT_AS_STRUCT(chat_answer, calls[0], call_fields),
                  JT_AS_INTEGER(chat_answer, call_count), JT_OPTIONAL_NOT_NULL),
    JT_IGNORE_OTHER_KEYS,
};
static const char *const finish_names[] = {"stop", "length", "tool_calls", "content_filter"};
static const jt_field choice_fields[] = {
    JT_FIELD("index", JT_AS_INTEGER(chat_choice, index), JT_REQUIRED),
    JT_FIELD("message", JT_AS_STRUCT(chat_choice, message, answer_fields), JT_REQUIRED),
    JT_POINTER_FIELD("logprobs", chat_choice, logprobs,
                     JT_AS_STRUCT(chat_choice, logprobs[0], any_object_fields),
                     JT_REQUIRED_NULLABLE),
    JT_FIELD("finish_reason", JT_AS_ENUM(chat_choice, finish_reason, finish_names), JT_REQUIRED),
    JT_IGNORE_OTHER_KEYS,
};
static const char *const object_names[] = {"chat.completion"};
static const jt_field reply_fields[] = {
    JT_FIELD("id", JT_AS_STR(chat_reply, id), JT_REQUIRED),
    JT_FIELD("object", JT_AS_ENUM(chat_reply, object, object_names), JT_REQUIRED),
    JT_FIELD("created", JT_AS_INTEGER(chat_reply, created), JT_REQUIRED),
    JT_FIELD("model", JT_AS_STR(chat_reply, model), JT_REQUIRED),
    JT_LIST_FIELD("choices", chat_reply, choices,
                  JT_AS_STRUCT(chat_reply, choices[0], choice_fields),
                  JT_AS_INTEGER(chat_reply, choice_count), JT_REQUIRED),
    JT_IGNORE_OTHER_KEYS,
};

#endif
