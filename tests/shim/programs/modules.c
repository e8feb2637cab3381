/*
 * modules TEXT MODULE...: runs each module's main on the text, in a thread that outlives the
 * module. A module is one of the programs beside this, built as a shared object.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static void *run_modules(void *arguments)
{
    char **const argv = arguments;
    for (char **path = argv + 2; *path; path++) {
        void *const module = dlopen(*path, RTLD_NOW);
        void *const address = module ? dlsym(module, "main") : NULL;
        if (!address) {
            fprintf(stderr, "%s\n", dlerror());
            return arguments;
        }
        int (*run)(int, char **);
        memcpy(&run, &address, sizeof run);
        run(2, argv);
        dlclose(module);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_t thread;
    void *failed = NULL;
    return argc < 3 || pthread_create(&thread, NULL, run_modules, argv) != 0 ||
           pthread_join(thread, &failed) != 0 || failed;
}
