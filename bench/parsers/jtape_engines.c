#include "jtape_engines.h"

#include "document/doc.h"
#include "engine/dispatch.h"

#include <stdlib.h>

void forget_shapes(jt_doc *doc)
{
    jt_builder_forget_shapes(&doc->builder);
}

static jt_engine engine_of_the_run(void)
{
    const char *const name = getenv("JTAPE_ENGINE");
    for (jt_engine engine = 0; name && engine < JT_ENGINE_ANY; engine++)
        if (strcmp(name, jt_engine_names(1u << engine)) == 0)
            return engine;
    return JT_ENGINE_ANY;
}

void hold_to_two_pass(bool held)
{
    jt_engine_prefer(held ? JT_ENGINE_TWO_PASS : engine_of_the_run());
}
