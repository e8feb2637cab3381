/* The CPU quota of a container, read from a mock of /proc/self and of the cgroup mounts. */
#include <criterion/criterion.h>

#include "os/thread.h"
#include "support/files.h"
#include "support/run.h"

/* The script makes the files. In it, `put FILE LINE...` writes one, and $PWD is the mock's root. */
static size_t quota_after(const char *script)
{
    const char *const root = scratch_path("mock");
    run_result made =
        run_shell("rm -rf %s; mkdir %s; cd %s; put() { f=$1; shift; "
                  "mkdir -p \"$(dirname \"$f\")\"; printf '%%s\\n' \"$@\" >\"$f\"; }; %s",
                  root, root, root, script);
    cr_assert_eq(made.status, 0, "%s", made.err.bytes);
    run_free(&made);
    return jt_read_cpu_quota(root);
}

#define VERSION_2 "put mountinfo \"30 20 0:26 / $PWD/v2 rw shared:4 - cgroup2 cgroup2 rw\"; "

Test(quota, version_2_is_rounded_up_and_the_lowest_on_the_way_up_holds)
{
    cr_expect_eq(quota_after(VERSION_2 "put cgroup 0::/; put v2/cpu.max '150000 100000'"), 2);
    cr_expect_eq(quota_after(VERSION_2 "put cgroup 0::/; put v2/cpu.max '1000 100000'"), 1);
    cr_expect_eq(quota_after(VERSION_2 "put cgroup 0::/pod/box; put v2/pod/cpu.max '300 100'; "
                                       "put v2/pod/box/cpu.max '800 100'; put cpu.max '1 1'"),
                 3);
}

Test(quota, version_1_is_found_under_a_containers_own_mount)
{
    cr_expect_eq(
        quota_after(
            "put cgroup 5:cpuset:/other '4:cpu,cpuacct:/docker/a b' 0::/; "
            "put mountinfo \"39 31 0:34 / $PWD/set ro - cgroup cgroup rw,cpuset\" "
            "\"40 31 0:35 /docker/a\\040b $PWD/cpu ro master:9 - cgroup none rw,cpu,cpuacct\"; "
            "put cpu/cpu.cfs_quota_us 400000; put cpu/cpu.cfs_period_us 100000; "
            "put set/cpu.cfs_quota_us 1; put set/cpu.cfs_period_us 1"),
        4);
}

Test(quota, is_absent_where_none_is_set_or_none_can_be_read)
{
    cr_expect_eq(quota_after("true"), SIZE_MAX);
    cr_expect_eq(quota_after(VERSION_2 "put cgroup 0::/; put v2/cpu.max 'max 100000'"), SIZE_MAX);
    cr_expect_eq(quota_after(VERSION_2 "put cgroup 0::/ '' junk; put v2/cpu.max 5"), SIZE_MAX);
    cr_expect_eq(quota_after("put cgroup 1:cpu:/; put mountinfo ' - cgroup' "
                             "\"40 31 0:35 / $PWD/cpu ro - cgroup cgroup rw,cpu\"; "
                             "put cpu/cpu.cfs_quota_us -1; put cpu/cpu.cfs_period_us 100000"),
                 SIZE_MAX);
}
