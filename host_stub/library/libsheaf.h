/* libsheaf: rendering from another program. Plugins do not need this header.
 *
 * A renderer holds a scene's description and the image of its last render. One thread at a time may use it,
 * except that any may cancel or stop. Renderers are independent of each other. Bad input is a status and a
 * message: the library never exits for it, and handles no signals. No pointer may be NULL unless it says so.
 */
#ifndef LIBSHEAF_H
#define LIBSHEAF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sheaf_renderer sheaf_renderer;

typedef enum sheaf_status {
    SHEAF_OK = 0,
    SHEAF_CANCELLED = 1, /* and there is no film */
    SHEAF_REFUSED = 2,   /* sheaf_renderer_error says why */
    SHEAF_STOPPED = 3,   /* the film holds the passes that were finished */
} sheaf_status;

typedef struct sheaf_progress {
    uint32_t size;
    uint32_t passes;     /* finished */
    double done;         /* from 0 to 1 */
    double seconds_left; /* negative while unknown */
    double work;         /* so far, in the units of "render.max_work" */
    double noise;        /* the estimate that "render.noise" limits; 0 without that, or while unknown */
} sheaf_progress;

/* Both are called on the thread that called the library, and may only cancel or stop their
 * renderer. Their arguments expire on return. Progress is reported at each pass and every few milliseconds;
 * false cancels. */
typedef bool sheaf_progress_call(const sheaf_progress *progress, void *data);
typedef void sheaf_warning_call(const char *line, void *data);

/* Such as "0.1.0". */
const char *sheaf_version(void);

sheaf_renderer *sheaf_renderer_new(void);
void sheaf_renderer_free(sheaf_renderer *renderer); /* may be NULL */

/* Why the last call that returns a status refused, in one line of UTF-8; "" if it did not. It lasts until the
 * next such call. */
const char *sheaf_renderer_error(const sheaf_renderer *renderer);

/* Warnings name a skipped plugin, light that the plan misses, or dropped samples. With NULL, as at first,
 * they go to standard error. */
void sheaf_renderer_on_warning(sheaf_renderer *renderer, sheaf_warning_call *call, void *data);

/* Searches a folder of plugins after those added earlier, and before the standard ones. */
sheaf_status sheaf_renderer_add_plugins(sheaf_renderer *renderer, const char *folder);

/* Up to 1024. With 0, as at first, there is one for each core. The image does not depend on it. Embree
 * builds with as many, and holds all users of TBB in the process to that while it has a scene. */
sheaf_status sheaf_renderer_set_threads(sheaf_renderer *renderer, uint32_t threads);

/* Replaces the scene by a .json or .pbrt file. After a refusal or a cancel there is no scene. */
sheaf_status sheaf_renderer_load(sheaf_renderer *renderer, const char *file);

/* The same from `size` bytes, as if they were in a file of that name: its extension gives the format, and
 * relative paths start from its folder. */
sheaf_status sheaf_renderer_load_text(sheaf_renderer *renderer, const char *text, size_t size,
                                      const char *name);

/* Changes the loaded scene, as in ("render.spp", "64") or ("strategies", "path"). The value is JSON, or else
 * a string. The render checks what it means. */
sheaf_status sheaf_renderer_set(sheaf_renderer *renderer, const char *key, const char *value);

/* How many "frames" the scene lists; 0 if none. A scene starts at frame 1. */
uint32_t sheaf_renderer_frames(sheaf_renderer *renderer);

/* Goes to the next frame, which has its own random numbers. Makes the changes that the scene lists for it, if
 * any, and then `changes`: NULL, or a frame in JSON such as {"camera.from": [0, 1, 5]}. A refusal keeps those
 * made before it. */
sheaf_status sheaf_renderer_advance(sheaf_renderer *renderer, const char *changes);

/* Drops the passes so far, and the history of sheaf_renderer_filter. */
void sheaf_renderer_restart(sheaf_renderer *renderer);

/* A strategy such as "residual" has a memory, which lasts from render to render and changes their noise.
 * Loading and forgetting drop the passes so far. A damaged file is refused, and changes nothing; one of
 * another scene is refused by each render, until the memory is replaced. A file is saved whole or not at all.
 */
sheaf_status sheaf_renderer_load_memory(sheaf_renderer *renderer, const char *file);
sheaf_status sheaf_renderer_save_memory(sheaf_renderer *renderer, const char *file);
void sheaf_renderer_forget(sheaf_renderer *renderer);

/* Adds passes up to "render.spp" in all, or for "render.time" more, or down to "render.noise". It starts from
 * none when the scene's signature has changed, or if it has more passes than that. After a refusal, as for
 * "render.max_work" or "render.max_memory", there is no film. `progress` may be NULL. */
sheaf_status sheaf_renderer_render(sheaf_renderer *renderer, sheaf_progress_call *progress, void *data);

/* Both are safe on any thread, and in a signal handler. The first makes the load or render that is running,
 * or else the next, return at once and without a result. The second keeps a render's finished passes, and
 * cancels it if there are none. */
void sheaf_renderer_cancel(sheaf_renderer *renderer);
void sheaf_renderer_stop(sheaf_renderer *renderer);

/* Linear Rec. 709, three floats to a pixel, top row first; NULL and 0 by 0 if there is no film. */
const float *sheaf_renderer_film(const sheaf_renderer *renderer, uint32_t *width, uint32_t *height);

/* A channel of the scene's "film.aovs", such as "albedo.R" or "Z": one float to a pixel, top row first; or
 * NULL. */
const float *sheaf_renderer_channel(const sheaf_renderer *renderer, const char *name);

/* The names of those channels, from index 0 on; then NULL. */
const char *sheaf_renderer_channel_name(const sheaf_renderer *renderer, uint32_t index);

/* What an image file would say under a name such as "sheaf:samples", or NULL. It lasts as the film does:
 * until the next render. */
const char *sheaf_renderer_attribute(const sheaf_renderer *renderer, const char *name);

/* The SHA-256 of all that the film's passes depend on, in hexadecimal; NULL if there is no film. */
const char *sheaf_renderer_signature(const sheaf_renderer *renderer);

/* Writes the raw, unexposed passes to a new .exr file, and FILE.json beside it. There must be exactly
 * "render.spp" of them, and nothing is overwritten. `name` is the case's, or NULL. */
sheaf_status sheaf_renderer_capture(sheaf_renderer *renderer, const char *file, const char *name);

/* These two replace the film's colours by a preview, and its "sheaf:bias" by "preview". The passes stay raw,
 * and the next render shows them again. They need the layers of ("film.aovs", "all"), or for the first
 * "albedo,normal". After a refusal the film is as it was. */
sheaf_status sheaf_renderer_denoise(sheaf_renderer *renderer); /* with Open Image Denoise */

/* Blends in the films of earlier calls, up to `history` (1 to 1024) of them while the camera moves. Advance
 * the frame between renders. It starts afresh when more changes than the camera, the seed, the limits and the
 * exposure. A film with depth of field stays raw. */
sheaf_status sheaf_renderer_filter(sheaf_renderer *renderer, uint32_t history);

/* Writes the film to an .exr, .png or .pfm file, whole or not at all. */
sheaf_status sheaf_renderer_write(sheaf_renderer *renderer, const char *file);

#ifdef __cplusplus
}
#endif

#endif
