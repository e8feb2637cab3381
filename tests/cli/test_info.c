/* What the command says of kernels and the GPU. The GPU's own suite covers a device at work. */
#include "cli/expect.h"
#include "jtape.h"

Test(info, lists_the_version_and_the_kernels)
{
    text expected = {0};
    text_add(&expected, "version:    " JT_VERSION "\nkernel:     scalar\nkernels:   ");
    for (size_t i = 0; jt_kernel_name(i); i++)
        text_printf(&expected, " %s", jt_kernel_name(i));
    text_add(&expected, "\nplugin: *\ndevice: *\nthreshold: *\nbudget:     1.5 GiB\n");
    expect("jtape info --kernel scalar --gpu-budget 1536M", 0, expected.bytes, "*");
    text_free(&expected);
    expect("jtape info extra", 2, "", "jtape: one operand too many: 'extra'\n*");
}

Test(info, the_gpu_never_takes_over_when_it_is_off)
{
    expect("jtape info --gpu off --gpu-threshold 3M", 0, "*\nthreshold:  never\n*", "*");
}

Test(verbose, says_which_path_was_taken)
{
    expect("echo 1 | jtape check -v --gpu off", 0, "",
           "<stdin>: 2 bytes, * kernel (*), stage 1 on the CPU: *\n");
    expect("seq 3 | jtape check -v --lines", 0, "",
           "<stdin>: 3 records, * kernel (*), the GPU took part in 0\n");
}
