#include "os/entropy.h"

#include "os/win32.h"

#if defined(__APPLE__)
#include <sys/types.h>

#include <sys/random.h>
#elif !defined(_WIN32)
#include <unistd.h>
#endif

bool jt_entropy(void *bytes, size_t len)
{
#ifdef _WIN32
    return SystemFunction036(bytes, (unsigned long)len);
#else
    return getentropy(bytes, len) == 0;
#endif
}
