/* When auto mode takes the device, and what calibration changes about that. */
#include <dlfcn.h>
#include <unistd.h>

#include "setup.h"

#define NEVER JT_GPU_NEVER

TestSuite(policy, .init = set_up);

static bool plugin_is_loaded(void)
{
    return dlopen(built_path("plugins/" JT_PLUGIN_FILE), RTLD_NOW | RTLD_NOLOAD);
}

static jt_gpu_path path_in(char *room, size_t len, jt_options opt)
{
    memset(room, ' ', len);
    for (size_t at = 1; at + 1000 < len; at += 1000) {
        room[at] = '1';
        room[at + 1] = ',';
    }
    room[len - 2] = '1';
    room[0] = '[';
    room[len - 1] = ']';
    const jt_gpu_path path = parse_and_compare(room, len, &opt).path;
    await_start();
    return path;
}

static jt_gpu_path path_of(size_t len, jt_options opt)
{
    char *const room = malloc(len);
    const jt_gpu_path path = path_in(room, len, opt);
    free(room);
    return path;
}

static jt_gpu_info describe(uint32_t threads)
{
    jt_options opt = JT_OPTIONS_INIT;
    opt.threads = threads;
    jt_gpu_info info;
    cr_assert_eq(jt_gpu_describe(&info, &opt, NULL), JT_OK);
    return info;
}

static void adopt(uint64_t key, jt_gpu_thresholds thresholds)
{
    const jt_calibration calibration = {key, {{1, thresholds}, {4, {NEVER, NEVER, 5 * MIB}}}};
    cr_assert_eq(jt_calibration_adopt(&calibration, NULL), JT_OK);
}

Test(policy, the_plugin_is_loaded_at_the_threshold_and_not_before)
{
    driver.kind = JT_DEVICE_DISCRETE;
    cr_assert_eq(path_of(100, with_gpu(JT_GPU_AUTO, 0)), JT_PATH_SMALL);
    cr_assert_eq(path_of(2 * MIB, with_gpu(JT_GPU_AUTO, 0)), JT_PATH_SMALL);
    cr_assert_eq(path_of(4999, with_gpu(JT_GPU_AUTO, 5000)), JT_PATH_SMALL);
    cr_assert_eq(path_of(5000, with_gpu(JT_GPU_OFF, 1)), JT_PATH_OFF);
    jt_options opt = with_gpu(JT_GPU_OFF, 0);
    cr_assert_eq(jt_gpu_start(&opt, NULL), JT_ERR_GPU);

    opt = with_gpu(JT_GPU_ON, 0);
    opt.flags = JT_ONE_VALUE;
    cr_assert_eq(path_of(5000, opt), JT_PATH_OPTIONS);
    opt.flags = JT_ALLOW_COMMENTS;
    cr_assert_eq(path_of(5000, opt), JT_PATH_OPTIONS);
    opt.flags = 0;
    opt.kernel = "scalar";
    cr_assert_eq(path_of(5000, opt), JT_PATH_OPTIONS);
    cr_assert(!plugin_is_loaded() && driver.calls == 0);

    text t = sample_text(5000);
    opt = with_gpu(JT_GPU_AUTO, t.len);
    jt_doc *const doc = jt_parse(t.bytes, t.len, &opt, NULL);
    cr_assert(jt_doc_gpu_report(doc).start_seconds > 0 && plugin_is_loaded());
    await_start();
    cr_assert(describe(1).started);
    cr_assert_neq(access(scratch_path("cache/jtape"), F_OK), 0, "a parse has written a file");
    cr_assert_eq(jt_parse_into(doc, t.bytes, t.len, NULL), JT_OK);
    const jt_gpu_report report = jt_doc_gpu_report(doc);
    cr_assert(report.path == JT_PATH_GPU && report.start_seconds == 0 && report.wait_seconds > 0);
    cr_assert_eq(jt_parse_into(doc, "1", 1, NULL), JT_OK);
    cr_assert(jt_doc_gpu_report(doc).path == JT_PATH_SMALL && jt_doc_gpu_report(doc).bytes == 0);
    cr_assert_eq(jt_doc_gpu_report(NULL).path, JT_PATH_OFF);
    jt_doc_free(doc);
    text_free(&t);
}

Test(policy, a_gpu_is_preferred_wherever_it_is_listed)
{
    driver.gpu_comes_last = true;
    cr_assert_eq(jt_gpu_device_at(0)->kind, JT_DEVICE_DISCRETE);
    size_t count = 0;
    while (jt_gpu_device_at(count))
        count++;
    cr_assert_eq(jt_gpu_device_at(count - 1)->kind, JT_DEVICE_SOFTWARE);
    cr_assert_not(describe(1).started);
}

Test(policy, auto_mode_never_uses_a_software_device)
{
    driver.kind = JT_DEVICE_SOFTWARE;
    adopt(jt_calibration_key(jt_gpu_device_at(0)), (jt_gpu_thresholds){MIB, MIB, MIB});
    cr_assert_eq(path_of(5000, with_gpu(JT_GPU_AUTO, 1)), JT_PATH_UNSUITABLE);
    cr_assert(jt_gpu_start(NULL, NULL) == JT_ERR_GPU && driver.held == 0);
    cr_assert_not(describe(1).calibrated);
    cr_assert_eq(path_of(5000, with_gpu(JT_GPU_ON, 0)), JT_PATH_GPU);
    cr_assert_eq(path_of(2 * MIB, with_gpu(JT_GPU_AUTO, 0)), JT_PATH_UNSUITABLE);
}

Test(policy, an_integrated_gpu_must_have_won_a_calibration)
{
    driver.kind = JT_DEVICE_INTEGRATED;
    const jt_options opt = with_gpu(JT_GPU_AUTO, 1);
    const uint64_t key = jt_calibration_key(jt_gpu_device_at(0));
    cr_assert_eq(path_of(5000, opt), JT_PATH_UNSUITABLE);
    const jt_calibration lost = {key, {{1, {NEVER, NEVER, NEVER}}}};
    cr_assert_eq(jt_calibration_adopt(&lost, NULL), JT_OK);
    cr_assert(describe(1).calibrated);
    cr_assert_eq(path_of(5000, opt), JT_PATH_UNSUITABLE);
    adopt(key + 1, (jt_gpu_thresholds){MIB, MIB, MIB});
    cr_assert_eq(path_of(5000, opt), JT_PATH_UNSUITABLE);
    adopt(key, (jt_gpu_thresholds){MIB, MIB, MIB});
    cr_assert_eq(jt_gpu_start(&opt, NULL), JT_OK);
    cr_assert_eq(path_of(5000, opt), JT_PATH_GPU);
}

Test(policy, thresholds_depend_on_start_pinning_and_threads)
{
    driver.kind = JT_DEVICE_DISCRETE;
    const jt_gpu_info before = describe(1);
    cr_assert(!before.calibrated && !before.problem && before.thresholds.started != NEVER);
    adopt(jt_calibration_key(jt_gpu_device_at(0)), (jt_gpu_thresholds){17 * MIB, 2 * MIB, MIB});
    cr_assert(describe(1).calibrated && describe(1).thresholds.cold == 17 * MIB);
    for (uint32_t mode = JT_GPU_OFF; mode <= JT_GPU_ON; mode++) {
        const jt_options forced = with_gpu(mode, 0);
        jt_gpu_info info;
        cr_assert(jt_gpu_describe(&info, &forced, NULL) == JT_OK && !info.calibrated);
    }
    cr_assert_eq(describe(3).thresholds.pinned, 5 * MIB);
    cr_assert_eq(describe(5).thresholds.pinned, NEVER);

    jt_options opt = JT_OPTIONS_INIT;
    cr_assert_eq(path_of(17 * MIB - 1, opt), JT_PATH_SMALL);
    cr_assert_not(describe(1).started);
    path_of(17 * MIB, opt);
    cr_assert(describe(1).started);
    cr_assert_eq(path_of(2 * MIB, opt), JT_PATH_GPU);
    cr_assert_eq(path_of(2 * MIB - 1, opt), JT_PATH_SMALL);
    jt_gpu_buffer *const buffer = jt_gpu_buffer_new(2 * MIB, NULL, NULL);
    cr_assert_eq(path_in(jt_gpu_buffer_data(buffer), MIB, opt), JT_PATH_GPU);
    jt_gpu_buffer_free(buffer);

    opt.flags = JT_KEEP_SPANS;
    cr_assert_eq(path_of(4 * MIB, opt), JT_PATH_SMALL);
    opt.flags = 0;
    opt.threads = 2;
    cr_assert_eq(path_of(4 * MIB, opt), JT_PATH_SMALL);
}

Test(policy, without_cpus_to_spare_only_pinned_text_goes_to_the_device)
{
    for (size_t threads = 1; threads <= 8; threads++) {
        const jt_gpu_thresholds spare = jt_policy_defaults(threads, 2 * threads);
        const jt_gpu_thresholds busy = jt_policy_defaults(threads, 2 * threads - 1);
        cr_assert(spare.started != NEVER && spare.pinned != NEVER);
        cr_assert(busy.cold == NEVER && busy.started == NEVER && busy.pinned == spare.pinned);
    }
}

static void add_cell(text *row, uint64_t bytes)
{
    char cell[32] = " never |";
    const bool gib = bytes % (1024 * MIB) == 0;
    if (bytes != NEVER)
        snprintf(cell, sizeof cell, " %u %s |", (unsigned)(bytes >> (gib ? 30 : 20)),
                 gib ? "GiB" : "MiB");
    text_add(row, cell);
}

Test(policy, the_manual_has_the_default_thresholds)
{
    static const struct {
        uint32_t threads;
        const char *label;
    } rows[] = {{1, "1"},      {2, "2"},       {3, "3 or 4"},   {4, "3 or 4"}, {5, "5 to 8"},
                {8, "5 to 8"}, {9, "9 to 16"}, {16, "9 to 16"}, {17, "more"}};
    text page = read_file("docs/gpu.md");
    for (size_t i = 0; i < JT_COUNT_OF(rows); i++) {
        const size_t threads = rows[i].threads;
        text row = {0};
        text_printf(&row, "| %s |", rows[i].label);
        const jt_gpu_thresholds from = jt_policy_defaults(threads, 2 * threads);
        add_cell(&row, from.cold);
        add_cell(&row, from.started);
        add_cell(&row, from.pinned);
        cr_assert_not_null(strstr(page.bytes, row.bytes), "%s", row.bytes);
        text_free(&row);
    }
    text_free(&page);
}

Test(policy, a_calibration_on_another_driver_does_not_start_this_one)
{
    driver.kind = JT_DEVICE_DISCRETE;
    driver.version = "2";
    adopt(jt_calibration_key(&(jt_gpu_device){"", "", "1", 0, 0}),
          (jt_gpu_thresholds){MIB, MIB, MIB});
    cr_assert_eq(path_of(JT_GPU_LEAST_COLD_THRESHOLD - 1, with_gpu(JT_GPU_AUTO, 0)), JT_PATH_SMALL);
    cr_assert_not(plugin_is_loaded());
    cr_assert_eq(path_of(JT_GPU_LEAST_COLD_THRESHOLD, with_gpu(JT_GPU_AUTO, 0)), JT_PATH_SMALL);
    cr_assert(plugin_is_loaded() && !describe(1).calibrated && !describe(1).started);

    jt_gpu_device other = *jt_gpu_device_at(0);
    other.driver = "3";
    cr_assert_neq(jt_calibration_key(&other), jt_calibration_key(jt_gpu_device_at(0)));
}

Test(policy, thresholds_from_trials)
{
    jt_gpu_trial trials[] = {{MIB, 1, 1, 0.5, 0.5},
                             {4 * MIB, 1, 4, 3.9, 3},
                             {16 * MIB, 1, 16, 12, 10},
                             {64 * MIB, 1, 64, 48, 40}};
    jt_gpu_thresholds from = jt_calibration_from_trials(trials, 4, 80);
    cr_assert(from.pinned == MIB && from.started == 16 * MIB && from.cold == 400 * MIB);
    cr_assert_eq(jt_calibration_from_trials(trials, 4, 0).cold, 16 * MIB);
    trials[3].gpu_seconds = 65;
    from = jt_calibration_from_trials(trials, 4, 80);
    cr_assert(from.pinned == MIB && from.started == NEVER && from.cold == NEVER);
}

Test(policy, calibration_refuses_bad_options)
{
    jt_calibrate_options opt = JT_CALIBRATE_OPTIONS_INIT;
    opt.max_bytes = 1000;
    cr_assert_eq(jt_gpu_calibrate(&opt, NULL), JT_ERR_ARGUMENT);
    opt.max_bytes = 0;
    opt.sample = (jt_str){"[1,", 3};
    cr_assert_eq(jt_gpu_calibrate(&opt, NULL), JT_ERR_TRUNCATED);
    opt.sample.ptr = NULL;
    cr_assert_eq(jt_gpu_calibrate(&opt, NULL), JT_ERR_ARGUMENT);
    opt.sample.len = 0;
    driver_fail("clGetPlatformIDs", 1);
    cr_assert_eq(jt_gpu_calibrate(NULL, NULL), JT_ERR_GPU);
}
