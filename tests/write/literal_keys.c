/* Apart from the tests, which are compiled without the optimiser that literal keys need. */
#include "literal_keys.h"

#define SIXTY_FOUR "0123456789012345678901234567890123456789012345678901234567890123"

/* clang-format off */
#define EACH_KEY(X) X("id") X("") X("a key: @$#+-./_") X(SIXTY_FOUR) X(SIXTY_FOUR "4") X("\"") \
                    X("<") X("é") X("cut\0short")
/* clang-format on */

#define WRITE_LITERAL(key) jt_write_key(w, key), jt_write_null(w);
#define WRITE_BY_CALL(key) (jt_write_key)(w, key), jt_write_null(w);

bool literal_keys_are_inline(void)
{
#ifdef jt_write_key
    return true;
#else
    return false;
#endif
}

void write_literal_keys(jt_writer *w)
{
    EACH_KEY(WRITE_LITERAL)
}

void write_keys_by_call(jt_writer *w)
{
    EACH_KEY(WRITE_BY_CALL)
}
