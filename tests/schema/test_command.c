/* The example. */
#include "cli/expect.h"

Test(example, prints_what_the_manual_shows)
{
    expect("\"$JTAPE_BUILD/examples/validate\"", 1,
           "not valid under the schema\n"
           "request: expected the key \"sku\", found none\n"
           "request/price: expected a multiple of 0.01, found 19.995\n",
           "");
}
