/* Usage: simdjson FILE TIMES. Parses the file so many times, with one parser. */
#include <simdjson.h>

int main(int argc, char **argv)
{
    simdjson::padded_string json;
    simdjson::dom::parser parser;
    bool parsed = argc == 3 && !simdjson::padded_string::load(argv[1]).get(json);
    for (long times = parsed ? strtol(argv[2], nullptr, 10) : 0; parsed && times > 0; times--)
        parsed = !parser.parse(json).error();
    return !parsed;
}
