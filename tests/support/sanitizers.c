/*
 * Makes the sanitizers end in abort. Criterion ignores the exit status of a test that has finished,
 * so it would otherwise pass one that leaks.
 */

__attribute__((visibility("default"))) const char *__asan_default_options(void);
__attribute__((visibility("default"))) const char *__ubsan_default_options(void);

const char *__asan_default_options(void)
{
    return "abort_on_error=1";
}

const char *__ubsan_default_options(void)
{
    return "abort_on_error=1:print_stacktrace=1";
}
