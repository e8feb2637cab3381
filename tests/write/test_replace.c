/* What can happen to a file while it is being replaced, brought about at the right moment. */
#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <errno.h>
#include <grp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "programs/jtape/in_place/in_place.h"
/* The tests' `text` would be shadowed by the parameters above. */
#include "cli/expect.h"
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

static int write_while_another_restricts(void *context, FILE *file)
{
    chmod(path, 0400);
    return write_new(context, file);
}

static int write_until_signalled(void *signal_number, FILE *file)
{
    write_new(NULL, file);
    return raise(*(const int *)signal_number);
}

static int status_of_child(pid_t child)
{
    int status;
    cr_assert_eq(waitpid(child, &status, 0), child);
    return status;
}

/* The child takes the signal as `disposition` says, and leaves no core. */
static int replace_with_signal(int number, void (*disposition)(int))
{
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_DUMPABLE, 0);
        signal(number, disposition);
        _exit(jt_cli_replace(path, write_until_signalled, &number));
    }
    return status_of_child(child);
}

Test(replace, a_file_that_changes_meanwhile_is_left_alone)
{
    cr_assert_eq(jt_cli_replace(path, write_while_another_appends, NULL), JT_CLI_TROUBLE);
    expect("cat folder/f; ls -A folder", 0, "old\nmore\nf\n", "");
}

Test(replace, a_mode_that_changes_meanwhile_is_not_undone)
{
    cr_assert_eq(jt_cli_replace(path, write_while_another_restricts, NULL), JT_CLI_TROUBLE);
    expect("cat folder/f; stat -c %a folder/f", 0, "old\n400\n", "");
}

Test(replace, no_signal_leaves_a_draft_behind)
{
    const int deadly[] = {SIGHUP,  SIGINT,    SIGQUIT, SIGILL,  SIGTRAP, SIGABRT, SIGBUS,
                          SIGFPE,  SIGUSR1,   SIGSEGV, SIGUSR2, SIGPIPE, SIGALRM, SIGTERM,
                          SIGXCPU, SIGVTALRM, SIGPROF, SIGIO,   SIGPWR,  SIGSYS,  SIGRTMIN};
    for (size_t i = 0; i < sizeof deadly / sizeof *deadly; i++) {
        const int status = replace_with_signal(deadly[i], SIG_DFL);
        cr_assert(WIFSIGNALED(status) && WTERMSIG(status) == deadly[i], "signal %d", deadly[i]);
    }
    expect("cat folder/f; ls -A folder", 0, "old\nf\n", "");
    cr_assert_eq(replace_with_signal(SIGWINCH, SIG_DFL), 0);
    cr_assert_eq(replace_with_signal(SIGHUP, SIG_IGN), 0);
    expect("cat folder/f; ls -A folder", 0, "new\nf\n", "");
}

enum { USER = 65534, OTHER = 1234 };

/* Gives the file these owners and mode, and replaces it as USER, who may be in the group OTHER. */
static void expect_as_user(uid_t owner, gid_t group, mode_t mode, bool in_other, bool replaced)
{
    write_file(path, "old\n", 4);
    cr_assert(chown(path, owner, group) == 0 && chmod(path, mode) == 0);
    const pid_t child = fork();
    if (child == 0) {
        if (setgroups(in_other, &(gid_t){OTHER}) != 0 || setgid(USER) != 0 || setuid(USER) != 0)
            _exit(99);
        _exit(jt_cli_replace(path, write_new, NULL));
    }
    const int status = status_of_child(child);
    cr_assert_eq(WEXITSTATUS(status), replaced ? JT_CLI_OK : JT_CLI_TROUBLE);
    expect("cat folder/f; ls -A folder", 0, replaced ? "new\nf\n" : "old\nf\n", "");
    struct stat now;
    cr_assert_eq(stat(path, &now), 0);
    cr_assert(now.st_uid == owner && now.st_gid == group && (now.st_mode & 07777) == mode);
}

Test(replace, owner_group_and_mode_stay_or_the_file_does)
{
    if (chown(path, OTHER, OTHER) != 0)
        cr_skip_test("only root can make another user's file");
    expect("chmod 6750 folder/f; chmod 777 . folder", 0, "", "");
    cr_assert_eq(jt_cli_replace(path, write_new, NULL), JT_CLI_OK);
    expect("stat -c '%u %g %a' folder/f", 0, "1234 1234 6750\n", "");

    expect_as_user(USER, OTHER, 0640, true, true);
    expect_as_user(USER, OTHER, 0640, false, false);
    expect_as_user(OTHER, USER, 0664, false, false);
    /* The folder passes on the group, but only its members may set that bit. */
    expect("chgrp 1234 folder; chmod g+s folder", 0, "", "");
    expect_as_user(USER, OTHER, 0640, false, true);
    expect_as_user(USER, OTHER, 02750, false, false);
}

Test(replace, an_access_control_list_is_neither_lost_nor_inherited)
{
    /* Version 2; then tag, rights and id for the owner, OTHER, the group, the mask, and the rest.
     */
    static const struct {
        uint32_t version;
        struct {
            uint16_t tag, rights;
            uint32_t id;
        } entries[5];
    } acl = {2, {{1, 6, ~0u}, {2, 6, OTHER}, {4, 0, ~0u}, {16, 6, ~0u}, {32, 0, ~0u}}};
    const char *const name = "system.posix_acl_access";
    if (setxattr(scratch_path("folder"), "system.posix_acl_default", &acl, sizeof acl, 0) != 0)
        cr_skip_test("this file system has no access control lists");
    cr_assert_eq(jt_cli_replace(path, write_new, NULL), JT_CLI_OK);
    cr_assert(getxattr(path, name, NULL, 0) < 0 && errno == ENODATA);

    cr_assert_eq(removexattr(scratch_path("folder"), "system.posix_acl_default"), 0);
    cr_assert_eq(setxattr(path, name, &acl, sizeof acl, 0), 0);
    cr_assert_eq(jt_cli_replace(path, write_new, NULL), JT_CLI_OK);
    char kept[sizeof acl];
    cr_assert_eq(getxattr(path, name, kept, sizeof kept), sizeof acl);
    cr_assert_arr_eq(kept, &acl, sizeof acl);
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
