/* sheaf-denoise LIBRARY WIDTH HEIGHT THREADS: runs Open Image Denoise 2 for preview/denoise.c.
 *
 * Standard input is a file of three images of floats: colour, which is filtered in place, albedo and normal.
 * This is a program of its own, with libc alone, because the library may need another libstdc++ than ours. */
#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { DEVICE_CPU = 1, FORMAT_FLOAT3 = 3 };

static void *library;

static void fail(const char *cause) {
    (void)fputs(cause, stderr);
    _exit(EXIT_FAILURE);
}

static void *find(const char *name) {
    void *function = dlsym(library, name);
    if (!function)
        fail(dlerror());
    return function;
}

#define OIDN(result, name, ...) ((result(*)(__VA_ARGS__))find("oidn" #name))

static void check(void *device) {
    const char *cause = NULL;
    if (OIDN(int, GetDeviceError, void *, const char **)(device, &cause))
        fail(cause ? cause : "it gave no cause");
}

static void *start_device(int threads) {
    void *device = OIDN(void *, NewDevice, int)(DEVICE_CPU);
    check(device);
    OIDN(void, SetDeviceInt, void *, const char *, int)(device, "numThreads", threads);
    OIDN(void, SetDeviceBool, void *, const char *, bool)(device, "setAffinity", false);
    OIDN(void, CommitDevice, void *)(device);
    check(device);
    return device;
}

static void denoise(void *device, char *images, size_t width, size_t height) {
    static const char *const names[] = {"color", "albedo", "normal", "output"};
    void *filter = OIDN(void *, NewFilter, void *, const char *)(device, "RT");
    check(device);
    for (size_t i = 0; i < 4; i++)
        OIDN(void, SetSharedFilterImage, void *, const char *, void *, int, size_t, size_t, size_t, size_t,
             size_t)
    (filter, names[i], images + i % 3 * width * height * sizeof(float[3]), FORMAT_FLOAT3, width, height, 0, 0,
     0);
    OIDN(void, SetFilterBool, void *, const char *, bool)(filter, "hdr", true);
    OIDN(void, CommitFilter, void *)(filter);
    OIDN(void, ExecuteFilter, void *)(filter);
    check(device);
}

int main(int argc, char **argv) {
    if (argc != 5)
        fail("this program is for sheaf to run; see \"sheaf render --help\"\n");
    /* Ctrl-C reaches the whole group, and what it means is for sheaf to decide. */
    (void)signal(SIGINT, SIG_IGN);
    (void)signal(SIGTERM, SIG_IGN);
    prctl(PR_SET_PDEATHSIG, SIGKILL);

    size_t width = strtoul(argv[2], NULL, 10), height = strtoul(argv[3], NULL, 10);
    char *images =
        mmap(NULL, width * height * sizeof(float[9]), PROT_READ | PROT_WRITE, MAP_SHARED, STDIN_FILENO, 0);
    if (images == MAP_FAILED)
        fail("cannot map the images");
    library = dlopen(argv[1], RTLD_NOW);
    if (!library)
        fail(dlerror());
    denoise(start_device((int)strtol(argv[4], NULL, 10)), images, width, height);
    _exit(EXIT_SUCCESS);
}
