/* An object as lookups see it: each key once, with its last value. Linear time for any size. */
#ifndef JT_EDIT_MEMBERS_H
#define JT_EDIT_MEMBERS_H

#include "jtape.h"

typedef struct jt_members {
    jt_value object;
    jt_index *index; /* NULL for a small object */
    size_t next;
} jt_members;

/* An index costs a system call for its seed, and a hash for each key. */
#ifdef JT_TINY
#define JT_MEMBERS_WITHOUT_INDEX 3
#else
#define JT_MEMBERS_WITHOUT_INDEX 48
#endif

/* jt_members_close may follow a failure too. */
static inline jt_status jt_members_open(jt_members *members, jt_value object)
{
    *members = (jt_members){object, NULL, 0};
    if (jt_size(object) <= JT_MEMBERS_WITHOUT_INDEX)
        return JT_OK;
    jt_error err;
    members->index = jt_index_new(object, &err);
    return err.status;
}

static inline void jt_members_close(jt_members *members)
{
    jt_index_free(members->index);
}

static inline jt_value jt_members_get(const jt_members *members, jt_str key)
{
    return members->index ? jt_index_getn(members->index, key.ptr, key.len)
                          : jt_getn(members->object, key.ptr, key.len);
}

/* The next member that no later one hides. False at the end. */
static inline bool jt_members_next(jt_members *members, jt_str *key, jt_value *value)
{
    while (members->next < jt_size(members->object)) {
        *key = jt_key_at(members->object, members->next);
        *value = jt_at(members->object, members->next++);
        if (jt_members_get(members, *key).slot_ == value->slot_)
            return true;
    }
    return false;
}

#endif
