/* jtape-view, which `jtape view` starts. */
#include <curses.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "programs/view/viewer.h"

static void interact(jt_viewer *v)
{
    do {
        /* All keys that are waiting come before one drawing, so that a slow terminal keeps up. */
        for (int key; (key = getch()) != ERR;)
            if (!jt_view_press(v, key))
                return;
        jt_view_answer answer;
        if (jt_view_searcher_take(v->searcher, &answer))
            jt_view_accept(v, &answer);
        jt_view_draw(v);
    } while (jt_view_wait(jt_view_searcher_fd(v->searcher)));
}

/* Takes the terminal open, and leaves it closed. */
static int show(const jt_cli *cli, const jt_doc *doc)
{
    jt_viewer v = {.tree = {.doc = doc},
                   .searcher = jt_view_searcher_start(doc, &cli->parse),
                   .query.options = {.flags = jt_cli_view_given.fold_case ? JT_FIND_FOLD_CASE : 0,
                                     .max_matches = jt_cli_view_given.max > 0
                                                        ? jt_cli_view_given.max
                                                        : JT_ALL_MATCHES}};
    if (!v.searcher) {
        const int cause = errno;
        jt_view_terminal_close();
        return jt_cli_error("cannot start to search: %s", strerror(cause));
    }
    jt_view_go_to(&v.tree, &v.cursor, SIZE_MAX);
    interact(&v);
    jt_view_terminal_close();
    /* Quitting does not wait for a search, nor for a GPU to start. */
    if (!jt_view_searcher_stop(v.searcher))
        _exit(JT_CLI_OK);
    jt_view_tree_release(&v.tree);
    free(v.cursor.steps);
    free(v.scratch.steps);
    free(v.pointer.bytes);
    return JT_CLI_OK;
}

static int run(jt_cli *cli)
{
    if (!jt_cli_output_is_terminal())
        return jt_cli_error("view needs a terminal; in a script use 'jtape find' or 'jtape fmt'");
    if (cli->operand_count == 0 && isatty(STDIN_FILENO))
        return jt_cli_error("view needs a file, or a document on standard input");
    jt_doc *doc;
    int status = jt_cli_load(cli, cli->operand_count > 0 ? cli->operands[0] : "-", &doc);
    if (doc)
        status = jt_view_terminal_open() ? show(cli, doc) : JT_CLI_TROUBLE;
    jt_doc_free(doc);
    return status;
}

int main(int argc, char **argv)
{
    static const jt_cli_command command = {JT_CLI_VIEW_USAGE, .run = run};
    return jt_cli_run(&command, argv + (argc > 0));
}
