/* Allocator hooks for the hosts that take them. */
#ifndef TESTS_SHIM_HOOKS_H
#define TESTS_SHIM_HOOKS_H

#include <stddef.h>

/* The suite of such a host defines this, and so gets the tests in hooks.c. */
void install_hooks(void *(*allocate)(size_t), void (*release)(void *));

#endif
