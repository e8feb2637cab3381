/* What can happen to a file while it is being replaced, brought about at the right moment. */
#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <signal.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "cli/expect.h"
#include "cli/replace.h"
#include "cli/report.h"
#include "support/files.h"

static char *path;

static void make_file(void)
{
    cr_redirect_stderr();
    expect("mkdir folder && echo old >folder/f", 0, "", "");
    path = strdup(scratch_path("folder/f"));
}

static void forget_file(void)
{
    free(path);
}

TestSuite(replace, .init = make_file, .fini = forget_file);

static int write_new(void *context, FILE *file)
{
    (void)context;
    fputs("new\n", file);
    return JT_CLI_OK;
}

static int write_while_another_appends(void *context, FILE *file)
{
    expect("echo more >>folder/f", 0, "", "");
    return write_new(context, file);
}

static int write_until_terminated(void *context, FILE *file)
{
    write_new(context, file);
    return raise(SIGTERM);
}

Test(replace, a_file_that_changes_meanwhile_is_left_alone)
{
    cr_assert_eq(jt_cli_replace(path, write_while_another_appends, NULL), JT_CLI_TROUBLE);
    expect("cat folder/f; ls -A folder", 0, "old\nmore\nf\n", "");
}

Test(replace, a_signal_leaves_no_draft_behind)
{
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGTERM, SIG_DFL);
        _exit(jt_cli_replace(path, write_until_terminated, NULL));
    }
    int status;
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
    expect("cat folder/f; ls -A folder", 0, "old\nf\n", "");
}

Test(replace, extended_attributes_stay)
{
    if (setxattr(path, "user.note", "kept", 5, 0) != 0)
        cr_skip_test("this file system has no extended attributes");
    cr_assert_eq(jt_cli_replace(path, write_new, NULL), JT_CLI_OK);
    char note[8] = "";
    cr_assert_eq(getxattr(path, "user.note", note, sizeof note), 5);
    cr_assert_str_eq(note, "kept");
    expect("cat folder/f; ls -A folder", 0, "new\nf\n", "");
}
