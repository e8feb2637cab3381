#include "programs/jtape/args/args.h"

jt_cli_view_choices jt_cli_view_given = {.max = 200000};

const jt_cli_option jt_cli_view_options[] = {
    {"ignore-case", 'i', .help = "start with a search that takes A to Z for a to z",
     .flag = &jt_cli_view_given.fold_case},
    {"max", 'm', .value = "N", .help = "keep the first N matches; 0 for no limit\n(default 200000)",
     .number = &jt_cli_view_given.max},
    {0},
};

const char jt_cli_view_help[] =
    "Reads one document; for JSON Lines, use 'jtape find'.\n"
    "\n"
    "Keys:\n"
    "  down up, j k      next or previous row     J K   next or previous sibling\n"
    "  PgDn PgUp         a page                   g G   first or last row\n"
    "  right left, l h   unfold or enter; fold or leave\n"
    "  space, enter      fold or unfold           < >   pan along a long value\n"
    "  /                 search as you type: tab switches case, enter keeps the\n"
    "                    matches, esc goes back\n"
    "  n N               next or previous match   esc   forget the matches\n"
    "  q                 quit\n";
