/* The memory that a render holds from start to end. It is counted, not measured, so that the verdict is the
 * same on any machine, and whatever else the process does. */
#include "render/turn.h"

static double account_bytes(const Film *film, bool adaptive) {
    return (double)(film->blocks * (3 * sizeof(float) + sizeof(Tally) + (adaptive ? sizeof(Balance) : 0)));
}

static double plan_bytes(const Plan *plan, const Film *film) {
    g_autoptr(GHashTable) surveyors = g_hash_table_new(NULL, NULL);
    double bytes = plan->shares->len > 1 ? (double)(film_pixels(film) * sizeof *film->pass) : 0;
    for (unsigned k = 0; k < plan->shares->len; k++) {
        const Share *share = &g_array_index(plan->shares, Share, k);
        bytes += account_bytes(film, plan->adaptive);
        if (share->walker && walker_of(share->walker)->survey &&
            g_hash_table_add(surveyors, (void *)share->walker))
            bytes += (double)(walker_of(share->walker)->note_planes(share->walker->self) * film->plane *
                              sizeof(float));
    }
    return bytes;
}

static size_t bytes_per_pixel(const Scene *scene, const Film *film) {
    const Settings *settings = &scene->settings;
    size_t bytes = film->replicas * sizeof *film->sum + sizeof(sheaf_vec3);
    bytes += (size_t)__builtin_popcount(guides_wanted(scene)) * sizeof(sheaf_pixel);
    bytes += settings->shown ? sizeof(Cover) : 0;
    for (const Aov *aov = settings->aovs; aov < settings->aovs + settings->aov_count; aov++) {
        bytes += aov->kind == AOV_LIGHT ? sizeof(sheaf_pixel) + sizeof(sheaf_dvec3) : 0;
        for (size_t k = 0; k < G_N_ELEMENTS(aov->channels); k++)
            bytes += aov->channels[k] ? sizeof(float) : 0;
    }
    return bytes;
}

double fixed_bytes(const Scene *scene, const Plan *plan) {
    const Film film = film_layout(scene);
    return (double)(scene_bytes(scene) + plan->transport->stage_bytes(plan->stage) +
                    film.planes * film.plane * sizeof *film.canvas +
                    film_pixels(&film) * bytes_per_pixel(scene, &film)) +
           plan_bytes(plan, &film);
}
