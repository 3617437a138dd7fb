/* Stands in for Open Image Denoise. Its red is twice the colour's, its green the albedo's and its blue the
 * normal's z. $MOCK_FAULT makes it "fail" or give "nan" on anything larger than a pixel. */
#include <math.h>
#include <sheaf/plugin.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    float *colour, *albedo, *normal, *output;
    size_t pixels;
    bool hdr;
    const char *error;
} Device;

static bool has_fault(const Device *device, const char *name) {
    const char *fault = getenv("MOCK_FAULT");
    return device->pixels > 1 && fault && strcmp(fault, name) == 0;
}

static void *new_device(int type) {
    static Device device;
    device.error = type == 1 ? NULL : "not the CPU";
    return &device;
}

static void *new_filter(void *device) {
    return device;
}

static int get_error(const Device *device, const char **message) {
    *message = device->error;
    return device->error != NULL;
}

static void set_image(Device *device, const char *name, float *values, int format, size_t width,
                      size_t height) {
    static const char *const names[] = {"color", "albedo", "normal", "output"};
    float **slots[] = {&device->colour, &device->albedo, &device->normal, &device->output};
    for (size_t i = 0; i < 4; i++)
        if (format == 3 && strcmp(name, names[i]) == 0)
            *slots[i] = values;
    device->pixels = width * height;
}

static void set_bool(Device *device, const char *name, bool value) {
    device->hdr |= value && strcmp(name, "hdr") == 0;
}

static void execute(Device *device) {
    for (size_t i = 0; i < 3 * device->pixels; i += 3) {
        device->output[i] = has_fault(device, "nan") ? NAN : 2 * device->colour[i];
        device->output[i + 1] = device->albedo[i + 1];
        device->output[i + 2] = device->normal[i + 2];
    }
    if (!device->hdr || has_fault(device, "fail"))
        device->error = "the mock gave up";
}

static void ignore(void) {}

#define EXPORT(name, function) \
    SHEAF_EXPORT extern __typeof__(function) oidn##name __attribute__((alias(#function)))
EXPORT(NewDevice, new_device);
EXPORT(NewFilter, new_filter);
EXPORT(GetDeviceError, get_error);
EXPORT(SetSharedFilterImage, set_image);
EXPORT(SetFilterBool, set_bool);
EXPORT(ExecuteFilter, execute);
EXPORT(SetDeviceInt, ignore);
EXPORT(SetDeviceBool, ignore);
EXPORT(CommitDevice, ignore);
EXPORT(CommitFilter, ignore);
