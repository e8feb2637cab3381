/* Finding the devices that can run the kernels, over all platforms. */
#include "device.h"

#define MAX_PLATFORMS 16
#define NAME_BYTES 256

typedef struct names {
    char device[NAME_BYTES];
    char platform[NAME_BYTES];
    char driver[NAME_BYTES];
} names;

static bool ask(cl_device_id id, cl_device_info what, void *answer, size_t size)
{
    return clGetDeviceInfo(id, what, size, answer, NULL) == CL_SUCCESS;
}

static bool is_true(cl_device_id id, cl_device_info what)
{
    cl_bool answer = CL_FALSE;
    return ask(id, what, &answer, sizeof answer) && answer;
}

/* The embedded profile need not have 64-bit integers. */
static bool is_usable(cl_device_id id)
{
    char profile[NAME_BYTES] = "", version[NAME_BYTES] = "";
    return is_true(id, CL_DEVICE_AVAILABLE) && is_true(id, CL_DEVICE_COMPILER_AVAILABLE) &&
           is_true(id, CL_DEVICE_ENDIAN_LITTLE) &&
           ask(id, CL_DEVICE_PROFILE, profile, NAME_BYTES - 1) &&
           strcmp(profile, "FULL_PROFILE") == 0 &&
           ask(id, CL_DEVICE_OPENCL_C_VERSION, version, NAME_BYTES - 1) &&
           strcmp(version, "OpenCL C 1.2") >= 0;
}

static jt_gpu_kind kind_of(cl_device_id id, const char *name)
{
    /* Layers over Vulkan and Direct3D pass these renderers off as GPUs. */
    static const char *const emulators[] = {"llvmpipe", "SwiftShader", "Basic Render"};
    for (size_t i = 0; i < JT_COUNT_OF(emulators); i++) {
        if (strstr(name, emulators[i]))
            return JT_DEVICE_SOFTWARE;
    }
    /* A simulator claims every type at once. */
    cl_device_type type = 0;
    if (!ask(id, CL_DEVICE_TYPE, &type, sizeof type) || !(type & CL_DEVICE_TYPE_GPU) ||
        type & CL_DEVICE_TYPE_CPU)
        return JT_DEVICE_SOFTWARE;
    return is_true(id, CL_DEVICE_HOST_UNIFIED_MEMORY) ? JT_DEVICE_INTEGRATED : JT_DEVICE_DISCRETE;
}

static bool is_better(const jt_gpu_device *a, const jt_gpu_device *b)
{
    return a->kind != b->kind ? a->kind < b->kind : a->memory > b->memory;
}

static void add_device(jt_cl_listing *listing, cl_platform_id platform, cl_device_id id)
{
    static names all_names[JT_CL_MAX_DEVICES];
    names *const n = &all_names[listing->count];
    cl_ulong memory = 0;
    if (!is_usable(id) || !ask(id, CL_DEVICE_NAME, n->device, NAME_BYTES - 1) ||
        !ask(id, CL_DRIVER_VERSION, n->driver, NAME_BYTES - 1) ||
        !ask(id, CL_DEVICE_GLOBAL_MEM_SIZE, &memory, sizeof memory) ||
        clGetPlatformInfo(platform, CL_PLATFORM_NAME, NAME_BYTES - 1, n->platform, NULL) !=
            CL_SUCCESS)
        return;

    const jt_gpu_device device = {n->device, n->platform, n->driver, memory,
                                  kind_of(id, n->device)};
    size_t place = listing->count++;
    for (; place > 0 && is_better(&device, &listing->devices[place - 1]); place--) {
        listing->devices[place] = listing->devices[place - 1];
        listing->ids[place] = listing->ids[place - 1];
    }
    listing->devices[place] = device;
    listing->ids[place] = id;
}

void jt_cl_list_devices(jt_cl_listing *listing)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    listing->count = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        return;
    for (size_t p = 0; p < jt_min(platform_count, MAX_PLATFORMS); p++) {
        cl_device_id ids[JT_CL_MAX_DEVICES];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, JT_CL_MAX_DEVICES, ids, &count) !=
            CL_SUCCESS)
            continue;
        const size_t room = JT_CL_MAX_DEVICES - listing->count;
        for (size_t i = 0; i < jt_min(count, room); i++)
            add_device(listing, platforms[p], ids[i]);
    }
}
