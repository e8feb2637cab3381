/* The calibration's file, and the places where the plugin is looked for. */
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "setup.h"

TestSuite(files, .init = set_up);

static const jt_calibration saved = {42, {{1, {JT_GPU_NEVER, 7 * MIB, 2 * MIB}}, {2, {9, 8, 7}}}};

static void expect_shell(const char *line, int status, const char *output_part)
{
    run_result result = run_shell("cd \"$XDG_CACHE_HOME\"; exec 2>&1; %s", line);
    cr_assert_eq(result.status, status, "%s: %d: %s", line, result.status, result.out.bytes);
    cr_assert_not_null(strstr(result.out.bytes, output_part), "%s", result.out.bytes);
    run_free(&result);
}

/* A process reads the file once, so each reading needs its own. */
static bool in_child(bool (*check)(void))
{
    const pid_t child = fork();
    if (child == 0)
        _exit(!check());
    int status;
    cr_assert(waitpid(child, &status, 0) == child && WIFEXITED(status));
    return WEXITSTATUS(status) == 0;
}

static bool saves(void)
{
    return jt_calibration_adopt(&saved, NULL) == JT_OK;
}

static bool finds_it(void)
{
    return jt_calibration_for(NULL) && memcmp(jt_calibration_for(NULL), &saved, sizeof saved) == 0;
}

static bool finds_none(void)
{
    return !jt_calibration_for(NULL);
}

Test(files, a_calibration_is_read_back_unless_damaged)
{
    cr_assert(in_child(finds_none) && in_child(saves) && in_child(saves) && in_child(finds_it));
    expect_shell("echo $(ls -A jtape).", 0, "gpu-calibration.\n");

    const char *const path = scratch_path("cache/jtape/gpu-calibration");
    text good = read_file(path);
    for (size_t at = 0; at < good.len - 1; at += 3) {
        write_file(path, good.bytes, at);
        cr_assert(in_child(finds_none), "cut at %zu", at);
        good.bytes[at] ^= 1;
        write_file(path, good.bytes, good.len);
        cr_assert(in_child(finds_none), "%s", good.bytes);
        good.bytes[at] ^= 1;
    }
    expect_shell("rm jtape/gpu-calibration && mkfifo jtape/gpu.json", 0, "");
    cr_assert(in_child(finds_none));
    text_free(&good);
}

Test(files, the_cache_is_under_home_by_default)
{
    setenv("XDG_CACHE_HOME", "relative", 1);
    setenv("HOME", scratch_path("home"), 1);
    cr_assert(saves());
    cr_assert_eq(access(scratch_path("home/.cache/jtape/gpu-calibration"), R_OK), 0);
}

Test(files, a_calibration_that_cannot_be_saved_still_holds)
{
    setenv("XDG_CACHE_HOME", scratch_file("a-file", "", 0), 1);
    jt_error err;
    cr_assert(jt_calibration_adopt(&saved, &err) == JT_ERR_IO && err.os_errno != 0);
    cr_assert(finds_it());
}

static void make_cache_folder(void)
{
    run_result result = run_shell("mkdir -p \"$XDG_CACHE_HOME\"");
    run_free(&result);
    setenv("ASAN_OPTIONS", "detect_leaks=0", 1); /* the drivers' */
}

Test(files, the_command_calibrates)
{
    make_cache_folder();
    expect_shell("echo '[1,' > bad.json; $JTAPE_BUILD/jtape calibrate bad.json", 1, "bad.json:");
    expect_shell("JTAPE_PLUGIN_PATH=/ $JTAPE_BUILD/jtape calibrate", 2, "GPU plugin");
    expect_shell("$JTAPE_BUILD/jtape calibrate --max-size 100000G", 2, "a smaller one");
    expect_shell("XDG_CACHE_HOME=$PWD/bad.json $JTAPE_BUILD/jtape calibrate --max-size 1M"
                 " --threads 1",
                 2, "cannot save the calibration under $XDG_CACHE_HOME");
    cr_assert(in_child(finds_none));

    expect_shell("$JTAPE_BUILD/jtape calibrate --max-size 1M --threads 2", 0, "pinned GB/s");
    const jt_calibration *const calibration = jt_calibration_for(jt_gpu_device_at(0));
    cr_assert(calibration && calibration->rows[0].threads == 1 &&
              calibration->rows[1].threads == 2);
    cr_assert(calibration->rows[1].thresholds.pinned >= MIB && calibration->rows[2].threads == 0);
}

/* A stand-in for the plugin is enough to see where it was found, and loads faster. */
Test(files, the_plugin_is_found_beside_the_command)
{
    make_cache_folder();
    unsetenv("JTAPE_PLUGIN_PATH");
    expect_shell("mkdir -p usr/bin usr/lib && cp $JTAPE_BUILD/jtape usr/bin && ln -s usr/bin/jtape"
                 " link && cp -r $JTAPE_BUILD/tests/stub-plugins/other-version usr/bin/plugins &&"
                 " echo 1 | ./link check --gpu on",
                 2, "/usr/bin/plugins/" JT_PLUGIN_FILE);
    expect_shell("mv usr/bin/plugins usr/lib/jtape && echo 1 | ./link check --gpu on", 2,
                 "/usr/bin/../lib/jtape/" JT_PLUGIN_FILE);
    expect_shell("mv usr/lib/jtape plugins && cp plugins/* . &&"
                 " { echo 1 | ./link check --gpu on 2>&1 | grep -c 'another version'; }",
                 1, "0");
}

Test(files, a_plugin_that_a_stranger_could_swap_is_not_loaded)
{
    if (geteuid() != 0)
        cr_skip_test("only root can give files away");
    make_cache_folder();
    unsetenv("JTAPE_PLUGIN_PATH");
    expect_shell("mkdir -p bin lib/jtape && cp $JTAPE_BUILD/jtape bin &&"
                 " cp $JTAPE_BUILD/tests/stub-plugins/other-version/" JT_PLUGIN_FILE " file &&"
                 " ln -s ../../file lib/jtape/" JT_PLUGIN_FILE " &&"
                 " loads() { bin/jtape info | grep -c 'another version'; } &&"
                 " echo $(loads; for f in file lib/jtape/* lib/jtape lib; do"
                 "   chown -h 1 $f; loads; chown -h 0 $f; done; loads)",
                 0, "1 0 0 0 0 1\n");
}

Test(files, the_plugin_is_found_beside_the_library_after_a_change_of_directory)
{
    unsetenv("JTAPE_PLUGIN_PATH");
    cr_assert_eq(chdir(built_path(".")), 0);
    void *const library = dlopen("./libjtape.so", RTLD_NOW);
    cr_assert(library && chdir("/") == 0);
    __typeof__(jt_gpu_describe) *const describe = dlsym(library, "jt_gpu_describe");
    jt_gpu_info info;
    driver_fail("clGetPlatformIDs", 1);
    cr_assert_eq(describe(&info, NULL, NULL), JT_OK);
    char *const expected = realpath(built_path("plugins/" JT_PLUGIN_FILE), NULL);
    cr_assert_str_eq(info.plugin, expected);
    free(expected);
}

Test(files, a_setgid_program_ignores_the_path_and_its_own_folder)
{
    make_cache_folder();
    run_result able =
        run_shell("cd \"$XDG_CACHE_HOME\" && cp $JTAPE_BUILD/jtape $(command -v id) . &&"
                  " chgrp $(($(id -g) + 1)) jtape id && chmod g+s jtape id &&"
                  " [ $(./id -g) != $(id -g) ]");
    const int status = able.status;
    run_free(&able);
    if (status != 0)
        cr_skip_test("cannot make a setgid program here");

    setenv("JTAPE_PLUGIN_PATH", built_path("tests/stub-plugins/other-version"), 1);
    expect_shell("cp -r $JTAPE_PLUGIN_PATH plugins; echo 1 | ./jtape check --gpu on 2>&1 |"
                 " grep -c 'another version'",
                 1, "0");
    expect_shell("chmod g-s jtape; echo 1 | ./jtape check --gpu on", 2, "another version");
}

Test(files, the_example)
{
    make_cache_folder();
    expect_shell("echo '[1,2,3]' > a.json; $JTAPE_BUILD/examples/gpu a.json a.json", 0,
                 "3 items, on the CPU: the text is below the GPU threshold\n3 items");
}
