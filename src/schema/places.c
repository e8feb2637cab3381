/*
 * Where schemas stand. Before a reference can be followed, its document is scanned for all that
 * names a schema: "$id", "$anchor" and "$dynamicAnchor".
 */
#include "base/pointer.h"
#include "number/print.h"
#include "schema/compiler.h"

#define NO_TEXT ((jt_str){"", 0})

/* Refuses with a message that quotes a name. */
static bool refuse_naming(jt_compiler *c, jt_status status, jt_schema_place *place,
                          const char *before, jt_str name, const char *after)
{
    jt_phrase message = {0};
    jt_say(&message, before);
    jt_say_string(&message, name);
    jt_say(&message, after);
    jt_fail_compiling(c, status, place, message.text);
    return false;
}

/* ---- Places ---------------------------------------------------------------------------------- */

bool jt_expand(jt_compiler *c, jt_schema_place *place)
{
    if (place->children)
        return true;
    place->children = jt_take_zeroed(c, &c->scratch, jt_size(place->value) * sizeof *place);
    jt_schema_place *child = place->children;
    for (jt_iter it = jt_iterate(place->value); child && jt_next(&it); child++) {
        *child = (jt_schema_place){it.value, place, .key = it.key};
        if (!it.key.ptr) {
            uint8_t *const digits = jt_take_zeroed(c, &c->scratch, 24);
            if (!digits)
                return false;
            const uint8_t *const end = jt_put_uint64(digits, (uint64_t)(child - place->children));
            child->key = (jt_str){(const char *)digits, (size_t)(end - digits)};
        }
        void **const memo = jt_memo_for(c, JT_MEMO_CHILD, place, NULL, child->key);
        if (!memo)
            return false;
        if (*memo)
            return refuse_naming(c, JT_ERR_SCHEMA, child, "the key ", it.key, " is repeated");
        *memo = child;
    }
    return child != NULL;
}

/* The child of an expanded place, or NULL. Only for the few keywords that scanning needs. */
static jt_schema_place *keyword_of(const jt_schema_place *place, const char *keyword)
{
    for (size_t i = jt_size(place->value); i-- > 0;)
        if (jt_same_bytes(place->children[i].key, (jt_str){keyword, strlen(keyword)}))
            return &place->children[i];
    return NULL;
}

/* Resolves the string at this place against a base. */
static bool read_uri_at(jt_compiler *c, jt_schema_place *place, jt_str base, jt_str *uri,
                        jt_str *fragment)
{
    jt_str text;
    if (jt_as_string(place->value, &text) == JT_OK && !memchr(text.ptr, '\0', text.len))
        return jt_resolve_uri(c, base, text, uri, fragment);
    jt_refuse_keyword(c, place, "a URI");
    return false;
}

static bool load_schema_document(jt_compiler *c, jt_schema_place *reference, jt_str uri,
                                 jt_value *root)
{
    if (!c->opt.load)
        return refuse_naming(c, JT_ERR_SCHEMA, reference, "", uri,
                             " is another document, and there is no loader");
    jt_status status = c->opt.load(c->opt.load_context, uri.ptr, root);
    if (status == JT_OK && (status = jt_status_of(*root)) == JT_OK)
        return true;
    jt_phrase cause = {0};
    jt_say(&cause, ": ");
    jt_say(&cause, jt_status_name(status));
    return refuse_naming(c, status, reference, "cannot load ", uri, cause.text);
}

/* ---- Dialects -------------------------------------------------------------------------------- */

static bool take_uri_prefix(jt_str *text, const char *prefix)
{
    const size_t len = strlen(prefix);
    if (text->len < len || memcmp(text->ptr, prefix, len) != 0)
        return false;
    *text = (jt_str){text->ptr + len, text->len - len};
    return true;
}

static bool is_known_dialect(jt_str uri, jt_resource *resource)
{
    if (!take_uri_prefix(&uri, "https://") && !take_uri_prefix(&uri, "http://"))
        return false;
    if (uri.len > 0 && uri.ptr[uri.len - 1] == '#')
        uri.len--;
    const bool is_draft_7 = jt_str_equals(uri, "json-schema.org/draft-07/schema");
    resource->dialect = is_draft_7 ? JT_DRAFT_7 : JT_DRAFT_2020_12;
    resource->vocabularies = JT_USUAL_WORDS;
    return is_draft_7 || jt_str_equals(uri, "json-schema.org/draft/2020-12/schema") ||
           jt_str_equals(uri, "spec.openapis.org/oas/3.1/dialect/base");
}

static bool read_vocabularies(jt_compiler *c, jt_schema_place *keyword, jt_value listed,
                              jt_resource *meta)
{
    static const struct {
        const char *name;
        unsigned words;
    } known[] = {{"core", JT_CORE_WORDS},
                 {"applicator", JT_APPLICATOR_WORDS},
                 {"validation", JT_VALIDATION_WORDS},
                 {"unevaluated", JT_UNEVALUATED_WORDS},
                 {"format-assertion", JT_FORMAT_ASSERTION},
                 {"format-annotation", 0},
                 {"meta-data", 0},
                 {"content", 0}};
    meta->vocabularies = JT_CORE_WORDS;
    for (jt_iter it = jt_iterate(listed); jt_next(&it);) {
        jt_str name = it.key;
        size_t i = take_uri_prefix(&name, "https://json-schema.org/draft/2020-12/vocab/")
                       ? 0
                       : JT_COUNT_OF(known);
        while (i < JT_COUNT_OF(known) && !jt_str_equals(name, known[i].name))
            i++;
        if (i < JT_COUNT_OF(known))
            meta->vocabularies |= known[i].words;
        else if (jt_bool_or(it.value, true))
            return refuse_naming(c, JT_ERR_SCHEMA, keyword, "the dialect needs the vocabulary ",
                                 it.key, ", which is not supported");
    }
    return true;
}

/* A meta-schema of the caller's own must itself be in a known dialect. */
static bool load_meta_schema(jt_compiler *c, jt_schema_place *keyword, jt_str uri,
                             jt_resource *meta)
{
    jt_str rest = uri, its_own = NO_TEXT;
    jt_value root = {0};
    const bool is_official = take_uri_prefix(&rest, "http://json-schema.org/") ||
                             take_uri_prefix(&rest, "https://json-schema.org/");
    if (c->opt.load && !is_official && !load_schema_document(c, keyword, uri, &root))
        return false;
    jt_as_string(jt_get(root, "$schema"), &its_own);
    if (!is_known_dialect(its_own, meta))
        return refuse_naming(c, JT_ERR_SCHEMA, keyword, "the dialect ", uri,
                             " is not supported: only drafts 2020-12 and 7 are");
    const jt_value listed = jt_get(root, "$vocabulary");
    return meta->dialect != JT_DRAFT_2020_12 || jt_type_of(listed) != JT_OBJECT ||
           read_vocabularies(c, keyword, listed, meta);
}

static bool read_dialect(jt_compiler *c, jt_schema_place *keyword, jt_resource *resource)
{
    jt_str uri, fragment;
    if (!read_uri_at(c, keyword, NO_TEXT, &uri, &fragment))
        return false;
    /* Bundles in draft 7 have parts in draft 6, to which draft 7 only adds keywords. */
    if (keyword->parent->parent && resource->dialect == JT_DRAFT_7 &&
        jt_str_equals(uri, "http://json-schema.org/draft-06/schema"))
        return true;
    if (is_known_dialect(uri, resource))
        return true;
    void **const memo = jt_memo_for(c, JT_MEMO_META, NULL, NULL, uri);
    if (!memo || (!*memo && (!(*memo = jt_take_zeroed(c, &c->scratch, sizeof *resource)) ||
                             !load_meta_schema(c, keyword, uri, *memo))))
        return false;
    const jt_resource *const meta = *memo;
    resource->dialect = meta->dialect;
    resource->vocabularies = meta->vocabularies;
    return true;
}

/* ---- Scanning -------------------------------------------------------------------------------- */

/* A document that the loader gives under two names keeps the first for what they both define. */
static bool name_resource(jt_compiler *c, jt_resource *resource, jt_schema_place *id)
{
    void **const memo = jt_memo_for(c, JT_MEMO_RESOURCE, NULL, NULL, resource->uri);
    const jt_resource *const earlier = memo ? *memo : NULL;
    if (earlier && earlier->root->value.doc_ == resource->root->value.doc_ &&
        earlier->root->value.slot_ != resource->root->value.slot_)
        return refuse_naming(c, JT_ERR_SCHEMA, id, "two schemas have the URI ", resource->uri, "");
    if (memo && !earlier)
        *memo = resource;
    return memo != NULL;
}

static bool add_anchor(jt_compiler *c, jt_schema_place *keyword, jt_str name)
{
    jt_schema_place *const place = keyword->parent;
    void **const memo = jt_memo_for(c, JT_MEMO_ANCHOR, place->resource->root, NULL, name);
    if (memo && *memo && *memo != place)
        return refuse_naming(c, JT_ERR_SCHEMA, keyword, "two schemas have the anchor ", name, "");
    return memo && (*memo = place);
}

static bool read_anchor(jt_compiler *c, jt_schema_place *keyword, bool is_dynamic)
{
    jt_str name;
    if (!keyword)
        return true;
    if (jt_as_string(keyword->value, &name) != JT_OK || name.len == 0)
        return jt_refuse_keyword(c, keyword, "a name");
    if (is_dynamic) {
        jt_resource *const resource = keyword->parent->resource->root->resource;
        jt_binding *const binding = jt_take_zeroed(c, &c->scratch, sizeof *binding);
        if (!binding)
            return false;
        *binding = (jt_binding){name, keyword->parent, resource->dynamic_anchors};
        resource->dynamic_anchors = binding;
    }
    return add_anchor(c, keyword, name);
}

/* The place has the resource around it so far, and gets its own with an "$id" or a "$schema". */
static bool read_identifiers(jt_compiler *c, jt_schema_place *place)
{
    jt_resource own = *place->resource;
    jt_schema_place *const dialect = keyword_of(place, "$schema"), *id = keyword_of(place, "$id");
    if (dialect && !read_dialect(c, dialect, &own))
        return false;
    if (own.dialect != JT_DRAFT_2020_12 && place->parent && keyword_of(place, "$ref"))
        id = NULL; /* these dialects ignore all beside a reference */
    jt_str fragment = NO_TEXT;
    if (id && !read_uri_at(c, id, place->resource->uri, &own.uri, &fragment))
        return false;
    if (!place->parent) {
        *place->resource = own;
    } else if (id || dialect) {
        own.root = jt_same_bytes(own.uri, place->resource->uri) ? own.root : place;
        own.dynamic_anchors = NULL;
        if (!(place->resource = jt_take_zeroed(c, &c->scratch, sizeof own)))
            return false;
        *place->resource = own;
    }
    if (place->resource->root == place && !name_resource(c, place->resource, id))
        return false;
    if (place->resource->dialect != JT_DRAFT_2020_12)
        return fragment.len == 0 || fragment.ptr[0] == '/' || add_anchor(c, id, fragment);
    if (fragment.len > 0)
        return jt_refuse_keyword(c, id, "a URI without a fragment, which belongs in \"$anchor\"");
    return read_anchor(c, keyword_of(place, "$anchor"), false) &&
           read_anchor(c, keyword_of(place, "$dynamicAnchor"), true);
}

static bool is_listed_word(jt_str word, const char *list)
{
    for (size_t len; *list; list += len + 1)
        if (len = strcspn(list, " "), jt_same_bytes(word, (jt_str){list, len}))
            return true;
    return false;
}

/* Whether a keyword's value is a schema, or has schemas as its children. */
static bool holds_schemas(const jt_schema_place *keyword, bool *as_children)
{
    const jt_type type = jt_type_of(keyword->value);
    const bool is_new = keyword->parent->resource->dialect == JT_DRAFT_2020_12;
    *as_children = true;
    if (type != JT_OBJECT)
        return type == JT_ARRAY &&
               is_listed_word(keyword->key, is_new ? "allOf anyOf oneOf prefixItems "
                                                   : "allOf anyOf oneOf items ");
    if (is_listed_word(keyword->key,
                       "properties definitions $defs patternProperties dependencies ") ||
        (is_new && jt_str_equals(keyword->key, "dependentSchemas")))
        return true;
    *as_children = false;
    return is_listed_word(keyword->key, "items additionalProperties if then else not contains "
                                        "propertyNames ") ||
           is_listed_word(keyword->key,
                          is_new ? "unevaluatedItems unevaluatedProperties contentSchema "
                                 : "additionalItems ");
}

static void push_to_scan(jt_schema_place **stack, jt_schema_place *place, jt_resource *resource)
{
    if (place->resource)
        return;
    place->resource = resource;
    place->next_to_scan = *stack;
    *stack = place;
}

/* Scans a schema and all within it, unless that has been done. */
static bool scan_schemas(jt_compiler *c, jt_schema_place *first, jt_resource *around)
{
    jt_schema_place *stack = NULL;
    for (push_to_scan(&stack, first, around); stack;) {
        jt_schema_place *const place = stack;
        stack = place->next_to_scan;
        if (jt_type_of(place->value) != JT_OBJECT)
            continue;
        if (!jt_expand(c, place) || !read_identifiers(c, place))
            return false;
        for (size_t i = jt_size(place->value); i-- > 0;) {
            jt_schema_place *const keyword = &place->children[i];
            bool as_children;
            if (!holds_schemas(keyword, &as_children))
                continue;
            if (!as_children)
                push_to_scan(&stack, keyword, place->resource);
            else if (!jt_expand(c, keyword))
                return false;
            for (size_t j = as_children ? jt_size(keyword->value) : 0; j-- > 0;)
                push_to_scan(&stack, &keyword->children[j], place->resource);
        }
    }
    return true;
}

static jt_resource *add_schema_document(jt_compiler *c, jt_value root, jt_str uri,
                                        jt_dialect dialect)
{
    jt_resource *const resource = jt_take_zeroed(c, &c->scratch, sizeof *resource);
    jt_schema_place *const place = jt_take_zeroed(c, &c->scratch, sizeof *place);
    if (!resource || !place)
        return NULL;
    *place = (jt_schema_place){root, .key = uri};
    *resource = (jt_resource){uri, place, dialect, JT_USUAL_WORDS, NULL};
    return name_resource(c, resource, NULL) && scan_schemas(c, place, resource) ? resource : NULL;
}

/* ---- References ------------------------------------------------------------------------------ */

/* NULL, with no failure recorded, if the pointer leads nowhere. */
static jt_schema_place *follow_schema_pointer(jt_compiler *c, jt_resource *around, jt_str pointer)
{
    if (!jt_pointer_is_well_formed(pointer))
        return NULL;
    jt_schema_place *place = around->root;
    while (place && pointer.len > 0) {
        const jt_pointer_token token = jt_pointer_take_token(&pointer);
        char *const key = jt_take_zeroed(c, &c->scratch, token.key_len);
        if (!key || !jt_expand(c, place))
            return NULL;
        const char *text = token.text.ptr;
        for (size_t i = 0; i < token.key_len; i++)
            key[i] = jt_pointer_take_byte(&text);
        around = place->resource ? place->resource : around;
        void **const memo =
            jt_memo_for(c, JT_MEMO_CHILD, place, NULL, (jt_str){key, token.key_len});
        place = memo ? *memo : NULL;
    }
    return place && scan_schemas(c, place, around) ? place : NULL;
}

jt_schema_place *jt_open_schema(jt_compiler *c, jt_value document)
{
    const char *const given = c->opt.uri ? c->opt.uri : "";
    const jt_str pointer =
        c->opt.pointer ? (jt_str){c->opt.pointer, strlen(c->opt.pointer)} : NO_TEXT;
    jt_str uri, fragment;
    if (!jt_resolve_uri(c, NO_TEXT, (jt_str){given, strlen(given)}, &uri, &fragment))
        return NULL;
    jt_resource *const resource = add_schema_document(c, document, uri, c->opt.dialect);
    jt_schema_place *const place = resource ? follow_schema_pointer(c, resource, pointer) : NULL;
    if (!place)
        refuse_naming(c, jt_pointer_is_well_formed(pointer) ? JT_ERR_NOT_FOUND : JT_ERR_POINTER,
                      NULL, "the document has nothing at the JSON Pointer ", pointer, "");
    return place;
}

static const jt_binding *find_binding(jt_compiler *c, const jt_binding *list, jt_str name)
{
    for (; list && !jt_same_bytes(list->name, name); list = list->next)
        c->work -= 1 + (int64_t)(name.len / 32);
    return list;
}

static jt_resource *find_resource(jt_compiler *c, jt_schema_place *reference, jt_str uri)
{
    void **const memo = jt_memo_for(c, JT_MEMO_RESOURCE, NULL, NULL, uri);
    if (!memo || *memo)
        return memo ? *memo : NULL;
    jt_value root = {0};
    if (!load_schema_document(c, reference, uri, &root))
        return NULL;
    /* A loader may give one document for many URIs. It adds to the limit on work only once. */
    void **const seen = jt_memo_for(c, JT_MEMO_RESOURCE, root.doc_, NULL, NO_TEXT);
    if (seen && !*seen && !c->opt.max_work)
        c->work += jt_schema_steps_for(root.doc_);
    if (!seen)
        return NULL;
    *seen = reference;
    return add_schema_document(c, root, uri, reference->parent->resource->dialect);
}

jt_schema_place *jt_follow_reference(jt_compiler *c, jt_schema_place *reference, bool is_dynamic,
                                     const jt_binding *scope)
{
    jt_resource *resource = reference->parent->resource;
    jt_str uri, name;
    if (!read_uri_at(c, reference, resource->uri, &uri, &name) ||
        (!jt_same_bytes(uri, resource->uri) && !(resource = find_resource(c, reference, uri))))
        return NULL;
    jt_schema_place *target;
    if (name.len == 0 || name.ptr[0] == '/') {
        target = follow_schema_pointer(c, resource, name);
    } else {
        void **const memo = jt_memo_for(c, JT_MEMO_ANCHOR, resource->root, NULL, name);
        const jt_binding *const outermost =
            is_dynamic && find_binding(c, resource->root->resource->dynamic_anchors, name)
                ? find_binding(c, scope, name)
                : NULL;
        target = outermost ? outermost->place : memo ? *memo : NULL;
    }
    if (!target)
        refuse_naming(c, JT_ERR_SCHEMA, reference, "the reference ",
                      jt_tape_string(reference->value.doc_, *reference->value.slot_),
                      " leads nowhere");
    return target;
}

/* ---- Subschemas ------------------------------------------------------------------------------ */

/* Binds the resource's dynamic anchors, but for those that an outer resource has bound. */
static bool enter_resource(jt_compiler *c, const jt_resource *resource, const jt_binding **scope)
{
    resource = resource ? resource->root->resource : NULL; /* a boolean schema may have none */
    if (!resource || !resource->dynamic_anchors)
        return true;
    void **const memo = jt_memo_for(c, JT_MEMO_SCOPE, resource, *scope, NO_TEXT);
    if (!memo)
        return false;
    if (!*memo) {
        jt_binding *const entered = *memo = jt_take_zeroed(c, &c->scratch, sizeof *entered);
        if (!entered)
            return false;
        entered->next = *scope;
        for (const jt_binding *own = resource->dynamic_anchors; own; own = own->next) {
            const bool is_bound = find_binding(c, *scope, own->name);
            jt_binding *const added = jt_take_zeroed(c, &c->scratch, sizeof *added);
            if (!added)
                return false;
            *added = (jt_binding){own->name, own->place, entered->next};
            entered->next = is_bound ? entered->next : added;
        }
    }
    *scope = ((const jt_binding *)*memo)->next; /* the memo holds only the head of the list */
    return true;
}

jt_subschema *jt_subschema_at(jt_compiler *c, jt_schema_place *place, const jt_binding *scope)
{
    void *made_up = NULL, **memo = &made_up;
    if (place && (!enter_resource(c, place->resource, &scope) ||
                  !(memo = jt_memo_for(c, JT_MEMO_SUBSCHEMA, place, scope, NO_TEXT))))
        return NULL;
    if (!*memo) {
        jt_pending_schema *const pending = *memo = jt_take_zeroed(c, &c->kept, sizeof *pending);
        if (!pending)
            return NULL;
        pending->place = place;
        pending->scope = scope;
        *c->last = pending;
        c->last = &pending->next;
    }
    return *memo;
}
