/*
 * The few functions of Windows that the library calls. <windows.h> would bring thousands of short
 * names, which in the single-file build would meet all of the library's own. The types are those of
 * the system's headers, so the two can stand in one file, which is how `make ports` checks them.
 */
#ifndef JT_OS_WIN32_H
#define JT_OS_WIN32_H

#ifdef _WIN32

struct _OVERLAPPED;
struct _RTL_CONDITION_VARIABLE;
struct _RTL_SRWLOCK;
struct _SECURITY_ATTRIBUTES;
union _LARGE_INTEGER;

#define JT_WIN32 __declspec(dllimport) __stdcall

/* ULONG_PTR, which is another type than size_t where both have 32 bits. */
#ifdef _WIN64
typedef unsigned long long jt_win32_size;
#else
typedef unsigned long jt_win32_size;
#endif

JT_WIN32 unsigned long GetLastError(void);
JT_WIN32 int CloseHandle(void *handle);

#define JT_WIN32_FOREVER 0xFFFFFFFFul
JT_WIN32 unsigned long WaitForSingleObject(void *handle, unsigned long milliseconds);
JT_WIN32 void Sleep(unsigned long milliseconds);
JT_WIN32 void AcquireSRWLockExclusive(struct _RTL_SRWLOCK *lock);
JT_WIN32 void ReleaseSRWLockExclusive(struct _RTL_SRWLOCK *lock);
JT_WIN32 int SleepConditionVariableSRW(struct _RTL_CONDITION_VARIABLE *cond,
                                       struct _RTL_SRWLOCK *lock, unsigned long milliseconds,
                                       unsigned long flags);
JT_WIN32 void WakeConditionVariable(struct _RTL_CONDITION_VARIABLE *cond);
JT_WIN32 void WakeAllConditionVariable(struct _RTL_CONDITION_VARIABLE *cond);

#define JT_WIN32_ALL_PROCESSOR_GROUPS 0xFFFF
JT_WIN32 void *GetCurrentProcess(void);
JT_WIN32 int GetProcessAffinityMask(void *process, jt_win32_size *of_process,
                                    jt_win32_size *of_system);
JT_WIN32 unsigned long GetActiveProcessorCount(unsigned short group);

JT_WIN32 int QueryPerformanceCounter(union _LARGE_INTEGER *ticks);
JT_WIN32 int QueryPerformanceFrequency(union _LARGE_INTEGER *ticks_a_second);

/* Documented as RtlGenRandom. */
__stdcall unsigned char SystemFunction036(void *bytes, unsigned long len);
#ifdef _MSC_VER
#pragma comment(lib, "advapi32")
#endif

enum { JT_WIN32_UTF8 = 65001, JT_WIN32_REFUSE_INVALID = 8 };
JT_WIN32 int MultiByteToWideChar(unsigned code_page, unsigned long flags, const char *text, int len,
                                 unsigned short *wide, int capacity);

enum { JT_WIN32_DISK_FILE = 1, JT_WIN32_PIPE = 3 };
JT_WIN32 unsigned long GetFileType(void *file);
JT_WIN32 int PeekNamedPipe(void *pipe, void *bytes, unsigned long len, unsigned long *got,
                           unsigned long *available, unsigned long *left_of_message);

/* The layout of an OVERLAPPED. */
typedef struct jt_win32_place {
    jt_win32_size internal[2];
    unsigned long long offset;
    void *event;
} jt_win32_place;
JT_WIN32 int ReadFile(void *file, void *bytes, unsigned long len, unsigned long *got,
                      struct _OVERLAPPED *place);

enum { JT_WIN32_PAGE_READONLY = 2, JT_WIN32_MAP_READ = 4 };
JT_WIN32 void *CreateFileMappingW(void *file, struct _SECURITY_ATTRIBUTES *security,
                                  unsigned long protection, unsigned long size_high,
                                  unsigned long size_low, const unsigned short *name);
JT_WIN32 void *MapViewOfFile(void *mapping, unsigned long access, unsigned long offset_high,
                             unsigned long offset_low, jt_win32_size len);
JT_WIN32 int UnmapViewOfFile(const void *view);

/* From GetLastError. */
enum {
    JT_WIN32_ACCESS_DENIED = 5,
    JT_WIN32_INVALID_HANDLE = 6,
    JT_WIN32_END_OF_FILE = 38,
    JT_WIN32_BROKEN_PIPE = 109,
    JT_WIN32_NO_DATA = 232
};

#endif
#endif
