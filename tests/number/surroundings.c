#include "surroundings.h"

#include <fenv.h>
#include <locale.h>
#include <string.h>

#include "support/must.h"
#include "support/run.h"

void disturb(size_t mode)
{
    static const int modes[ROUNDING_MODES] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    /* Loading is slow, so it is done once. */
    static locale_t comma;
    if (!comma) {
        MUST(setenv("LOCPATH", built_path("locale"), 1) == 0);
        MUST(setlocale(LC_NUMERIC, "comma"));
        MUST(comma = duplocale(LC_GLOBAL_LOCALE));
        MUST(setlocale(LC_NUMERIC, "C"));
    }
    MUST(uselocale(comma));
    MUST(strcmp(localeconv()->decimal_point, ",") == 0);
    MUST(fesetround(modes[mode]) == 0);
}

void calm(void)
{
    MUST(uselocale(LC_GLOBAL_LOCALE));
    MUST(fesetround(FE_TONEAREST) == 0);
}
