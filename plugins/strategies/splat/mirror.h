/* The eye's view in a flat mirror. What lies before the mirror is moved to its image behind it, and is then
 * projected as anything else. */
#ifndef SPLAT_MIRROR_H
#define SPLAT_MIRROR_H

#include <sheaf/walk.h>

/* The plain view, or that in one mirror. */
typedef struct {
    int32_t mirror;      /* or SHEAF_NONE */
    sheaf_vec3 normal;   /* of its plane; zero for the plain view, which so reflects nothing */
    float height;        /* of the plane along that */
    sheaf_window window; /* of the image, outside which it shows nothing */
    float weight;        /* for the mirrors that were not looked in */
} Outlook;

SHEAF_INLINE sheaf_vec3 mirrored_direction(const Outlook *outlook, sheaf_vec3 direction) {
    return vec3_step(direction, outlook->normal, -2 * vec3_dot(direction, outlook->normal));
}

SHEAF_INLINE sheaf_vec3 mirrored_point(const Outlook *outlook, sheaf_vec3 point) {
    return vec3_step(point, outlook->normal, 2 * (outlook->height - vec3_dot(point, outlook->normal)));
}

/* Whether the job owns the path that scatters once more with `event`, and is seen from there. */
static inline bool owns_sight(const sheaf_job *job, const Outlook *outlook, const sheaf_walk *walk, size_t i,
                              uint32_t event) {
    const bool mirrored = outlook->mirror != SHEAF_NONE;
    const uint32_t state = sheaf_after(job->own, walk->state[i], event);
    return sheaf_owns(job->own, mirrored ? sheaf_after(job->own, state, SHEAF_FLAT_MIRROR) : state,
                      SHEAF_EYE) &
           sheaf_counts_depth(job->scene, walk->depth[i] + 1 + mirrored);
}

Outlook plain_outlook(const sheaf_scene *scene);
/* Fills in one for each mirror that may be in view, unless `outlooks` is NULL. Returns their number. */
uint32_t find_outlooks(const sheaf_scene *scene, Outlook *outlooks);

/* Each lane whose `mirror` is not SHEAF_NONE has hit that. Multiplies its value by what the mirror reflects.
 */
void reflect_at_mirrors(sheaf_job *job, const int32_t *mirror, const sheaf_rays *rays,
                        const sheaf_vertices *hits, sheaf_vec3s *value);

/* As the host's `attenuate`, for rays from the camera to points' images in each lane's mirror. A ray that is
 * not reflected there on its way gets zero. */
void attenuate_by_mirrors(sheaf_job *job, const int32_t *mirror, sheaf_rays *rays, sheaf_vec3s *value);

#endif
