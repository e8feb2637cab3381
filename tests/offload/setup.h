/* What the tests of the GPU path share. Each test is a process, so each has a fresh device. */
#ifndef OFFLOAD_SETUP_H
#define OFFLOAD_SETUP_H

#include <criterion/criterion.h>

#include "device/device.h"
#include "driver.h"
#include "support/compare.h"
#include "support/files.h"
#include "support/generate.h"
#include "support/run.h"

#define MIB ((size_t)1 << 20)
#define TINY_WINDOW 128
#define TINY_CHUNK 512

/* Every suite's .init: this build's plugin, and an empty cache. */
void set_up(void);

/* Before the device starts: windows of two blocks, so that short texts cross every kind of edge. */
void use_small_windows(size_t chunk_bytes);

const jt_plugin *start_device(void);

/* If a parse in auto mode has set a start off. */
void await_start(void);

jt_options with_gpu(uint32_t mode, uint64_t threshold);

/* A valid text of at least `size` bytes. */
text sample_text(size_t size);

/* An array of about `size` bytes with every kind of value, none of which the device declines. */
text plain_text(size_t size);

/* Parses, checks document and error against the scalar kernel's, and says which path it took. */
jt_gpu_report parse_and_compare(const char *json, size_t len, const jt_options *opt);

/* Parses into `doc`, checks it against the text, and returns the bytes that the device wrote. */
size_t parse_and_verify(jt_doc *doc, const char *json, size_t len, uint32_t flags);

/* Auto mode must get the right result on the CPU, and JT_GPU_ON an error; both must say why. */
void expect_no_gpu(jt_gpu_path path, const char *reason_part);

#endif
