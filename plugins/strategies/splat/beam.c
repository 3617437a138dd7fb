/* From the stretches of light paths to beams in the image. */
#include "smoke.h"

enum { DRAW_COLUMNS, DRAW_ROULETTE };

static const double BEAM_WORK = 40; /* nanoseconds */

/* The part of each ray that is in view. */
typedef struct SHEAF_ALIGNED {
    float nearest[SHEAF_BATCH], farthest[SHEAF_BATCH]; /* in: distances from the eye that the job owns */
    sheaf_pair lens[SHEAF_BATCH];                      /* in */
    const Outlook *outlook;                            /* in */
    sheaf_vec3s closest, direction;
    float start[SHEAF_BATCH], near[SHEAF_BATCH], far[SHEAF_BATCH];
    float u[SHEAF_BATCH], audit[SHEAF_BATCH], roulette[SHEAF_BATCH];
} Clipped;

/* Keeps the t at which offset + t rate is positive. */
SHEAF_INLINE sheaf_pair cut(sheaf_pair range, float offset, float rate) {
    float crossing = -offset / (rate == 0 ? 1e-30F : rate);
    return (sheaf_pair){rate >= 0 ? sheaf_max(crossing, range.x) : range.x,
                        rate < 0 ? sheaf_min(crossing, range.y) : range.y};
}

static void clip_to_view(const sheaf_scene *scene, const sheaf_walk *walk, Clipped *clipped) {
    const sheaf_camera camera = *scene->camera;
    const Outlook outlook = *clipped->outlook;
    const sheaf_window view = outlook.window;
    const float plain = outlook.mirror == SHEAF_NONE ? 1.0F : 0.0F;
    SHEAF_LANES(i, walk->ray.count) {
        sheaf_vec3 direction = mirrored_direction(&outlook, vec3_at(&walk->ray.direction, i));
        sheaf_pair lens = clipped->lens[i];
        sheaf_vec3 eye = sheaf_eye_at(&camera, lens);
        sheaf_vec3 origin = vec3_sub(mirrored_point(&outlook, vec3_at(&walk->ray.origin, i)), eye);
        float start = vec3_dot(origin, direction);
        sheaf_vec3 closest = vec3_step(origin, direction, -start);
        float reach = sheaf_root(clipped->farthest[i] * clipped->farthest[i] - vec3_dot(closest, closest));
        sheaf_pair range = {sheaf_max(start, -reach), sheaf_min(start + walk->vertex.distance[i], reach)};
        sheaf_vec3 place = sheaf_image_of(&camera, lens, closest, 1);
        sheaf_vec3 heading = sheaf_image_of(&camera, lens, direction, 0);
        range = cut(range, sheaf_depth(&camera, closest), sheaf_depth(&camera, direction));
        range = cut(range, place.x - view.low.x * place.z, heading.x - view.low.x * heading.z);
        range = cut(range, place.y - view.low.y * place.z, heading.y - view.low.y * heading.z);
        range = cut(range, view.high.x * place.z - place.x, view.high.x * heading.z - heading.x);
        range = cut(range, view.high.y * place.z - place.y, view.high.y * heading.z - heading.y);
        /* An image lies beyond the mirror's plane. */
        float gap = outlook.height - vec3_dot(eye, outlook.normal);
        float side = copysignf(
            1, sheaf_by_camera(&camera, vec3_all(gap), vec3_all(sheaf_depth(&camera, outlook.normal))).x);
        range = cut(range, side * (vec3_dot(closest, outlook.normal) - gap) + plain,
                    side * vec3_dot(direction, outlook.normal));
        vec3_put(&clipped->closest, i, closest);
        vec3_put(&clipped->direction, i, direction);
        clipped->start[i] = start;
        clipped->near[i] = range.x;
        clipped->far[i] = range.y;
        sheaf_pair u = sheaf_walk_random(walk, i, DRAW_COLUMNS);
        clipped->u[i] = u.x;
        clipped->audit[i] = u.y;
        clipped->roulette[i] = sheaf_walk_random(walk, i, DRAW_ROULETTE).x;
    }
}

static sheaf_vec3 major_first(sheaf_vec3 image, int32_t axis) {
    return axis ? vec3_of(image.y, image.x, image.z) : image;
}

/* Finds the beam's line in the image, and returns whether it has any sample. */
static bool project(const sheaf_scene *scene, Beam *beam, float u) {
    const sheaf_camera *camera = scene->camera;
    sheaf_vec3 place = sheaf_image_of(camera, beam->lens, beam->closest, 1);
    sheaf_vec3 heading = sheaf_image_of(camera, beam->lens, beam->direction, 0);
    sheaf_vec3 line = vec3_cross(place, heading);
    beam->axis = fabsf(line.x) > fabsf(line.y);
    place = major_first(place, beam->axis);
    heading = major_first(heading, beam->axis);
    line = major_first(line, beam->axis);
    if (line.y == 0)
        return false;
    beam->place = (sheaf_pair){place.x, place.z};
    beam->heading = (sheaf_pair){heading.x, heading.z};
    beam->minor_at_0 = -line.z / line.y;
    beam->slope = -line.x / line.y;

    sheaf_pair offset = sheaf_filter_draw(scene->filter[beam->axis], u);
    float size = (float)(beam->axis ? camera->height : camera->width);
    beam->shift = 0.5F + offset.x;
    float from = (place.x + beam->near * heading.x) / (place.z + beam->near * heading.z) - beam->shift;
    float to = (place.x + beam->far * heading.x) / (place.z + beam->far * heading.z) - beam->shift;
    beam->first = (int32_t)ceilf(sheaf_clamp(sheaf_min(from, to), 0, size));
    beam->end = (int32_t)ceilf(sheaf_clamp(sheaf_max(from, to), 0, size));
    beam->power = vec3_scale(beam->power, offset.y * (camera->pixels_per_steradian / line.y) / line.y);
    return beam->first < beam->end;
}

static float least_distance(const sheaf_camera *camera, const Beam *beam) {
    if (camera->orthographic) {
        float t = sheaf_depth(camera, beam->direction) < 0 ? beam->far : beam->near;
        return sheaf_depth(camera, vec3_step(beam->closest, beam->direction, t));
    }
    float t = sheaf_clamp(0, beam->near, beam->far);
    return sqrtf(beam->miss2 + t * t);
}

/* The chance to keep a beam, which is small if it is lost in the fog that the eye stands in. */
static float chance_of(const Splat *splat, const sheaf_job *job, const Beam *beam) {
    const sheaf_uneven *smoke = splat->smokes[beam->medium];
    if (beam->medium != job->scene->camera->medium || (smoke && smoke->bounded))
        return 1;
    float clearest = vec3_smallest(splat->fogs[beam->medium].sigma_t);
    clearest *=
        smoke ? 0.25F * vec3_smallest(smoke->most) / vec3_largest(smoke->most) : 1; /* it may have gaps */
    return sheaf_clamp(sheaf_exp(2 - clearest * least_distance(job->scene->camera, beam)), 0.01F, 1);
}

typedef struct {
    const Splat *splat;
    const Volley *volley;
    const sheaf_walk *walk;
    const Clipped *clipped;
    const Provenance *provenances; /* in a mixed job */
} Beams;

SHEAF_INLINE void keep_piece(const Beams *beams, Piece piece) {
    const Splat *splat = beams->splat;
    const Volley *volley = beams->volley;
    const sheaf_walk *walk = beams->walk;
    const Clipped *clipped = beams->clipped;
    const size_t i = piece.lane;
    sheaf_job *job = volley->job;
    sheaf_vec3 closest = vec3_at(&clipped->closest, i);
    sheaf_vec3 flux = vec3_scale(vec3_mul(vec3_at(&walk->throughput, i), piece.passed),
                                 volley->flux[walk->lane[i]] * clipped->outlook->weight);
    Beam beam = {
        .closest = closest,
        .direction = vec3_at(&clipped->direction, i),
        .miss2 = vec3_dot(closest, closest),
        .start = clipped->start[i] + piece.from,
        .near = sheaf_max(clipped->near[i], clipped->start[i] + piece.from),
        .far = sheaf_min(clipped->far[i], clipped->start[i] + piece.to),
        .control = piece.control,
        .nearest = clipped->nearest[i],
        .power = vec3_mul(flux, splat->fogs[walk->ray.medium[i]].sigma_s),
        .medium = walk->ray.medium[i],
        .mirror = clipped->outlook->mirror,
        .lens = clipped->lens[i],
        .tag = volley->lots.tag[walk->lane[i]],
        .audit = (uint32_t)(clipped->audit[i] * 65536),
    };
    float chance = chance_of(splat, job, &beam);
    beam.power = vec3_scale(beam.power, 1 / chance);
    if (clipped->roulette[i] >= chance || vec3_is_zero(beam.power) ||
        !project(job->scene, &beam, clipped->u[i]))
        return;
    sheaf_vec3 from = {(float)beam.first + 0.5F,
                       beam.minor_at_0 + beam.slope * ((float)beam.first + beam.shift)};
    sheaf_vec3 to = {(float)beam.end - 0.5F,
                     beam.minor_at_0 + beam.slope * ((float)beam.end - 1 + beam.shift)};
    from = major_first(from, beam.axis);
    to = major_first(to, beam.axis);
    Beam *kept =
        job->host->keep(job, sizeof beam + (job->mixed ? sizeof(Provenance) : 0), from.x, from.y, to.x, to.y);
    *kept = beam;
    if (job->mixed) {
        *(Provenance *)(kept + 1) = beams->provenances[i];
        ((Provenance *)(kept + 1))->travelled += piece.from;
    }
    job->work += BEAM_WORK;
}

static void keep_if_seen(void *data, Piece piece) {
    const Beams *beams = data;
    if (beams->clipped->start[piece.lane] + piece.to > beams->clipped->near[piece.lane])
        keep_piece(beams, piece);
}

static void keep_smoky_beams(Beams *beams) {
    const Clipped *clipped = beams->clipped;
    sheaf_job *job = beams->volley->job;
    SHEAF_ALIGNED float reach[SHEAF_BATCH];
    SHEAF_LANES(i, beams->walk->ray.count)
        reach[i] = clipped->near[i] < clipped->far[i] ? clipped->far[i] - clipped->start[i] : 0;
    for (uint32_t medium = 0; medium < job->scene->medium_count; medium++)
        if (beams->splat->smokes[medium])
            cut_beams(beams->splat, job, beams->walk, reach, (int32_t)medium, keep_if_seen, beams);
}

/* An orthographic camera may see all beams end on, as those of a sun behind it. A beam whose light spans less
 * than a pixel would seldom have a sample. */
static bool is_end_on(const sheaf_camera *camera, const sheaf_walk *walk, const Clipped *clipped, size_t i) {
    sheaf_vec3 heading = mat3_apply(&camera->to_image, vec3_at(&clipped->direction, i));
    float speed = sheaf_max(fabsf(heading.x), fabsf(heading.y));
    return camera->orthographic &&
           (speed * walk->vertex.distance[i] < 1 || speed < walk->flight.extinction[i]);
}

/* Such a beam becomes the point that the medium drew on it, and so does any in a medium without a trait. */
static void connect_points(const Splat *splat, const Volley *volley, const sheaf_walk *walk,
                           Clipped *clipped) {
    bool chosen[SHEAF_BATCH] = {0};
    bool any = false;
    for (size_t i = 0; i < walk->ray.count; i++) {
        if (!(clipped->near[i] < clipped->far[i]) ||
            !(vec3_is_zero(splat->fogs[walk->ray.medium[i]].sigma_s) ||
              is_end_on(volley->job->scene->camera, walk, clipped, i)))
            continue;
        float distance = vec3_length(vec3_step(vec3_at(&clipped->closest, i), vec3_at(&clipped->direction, i),
                                               clipped->start[i] + walk->flight.distance[i]));
        any |= chosen[i] = distance >= clipped->nearest[i] && distance < clipped->farthest[i];
        clipped->far[i] = clipped->near[i];
    }
    if (any)
        connect_fog(volley, clipped->outlook, walk, chosen);
}

void keep_beams(const Splat *splat, const Volley *volley, const Outlook *outlook, const sheaf_walk *walk) {
    const sheaf_job *job = volley->job;
    float border = outlook->mirror == SHEAF_NONE ? job->scene->near_distance : 0;
    Clipped clipped;
    clipped.outlook = outlook;
    bool any = false;
    for (size_t i = 0; i < walk->ray.count; i++) {
        bool in_medium = walk->ray.medium[i] != SHEAF_NONE;
        bool near = in_medium && owns_sight(job, outlook, walk, i, SHEAF_NEAR_FOG);
        bool other = in_medium && owns_sight(job, outlook, walk, i, SHEAF_FOG);
        clipped.nearest[i] = near ? 0 : border;
        clipped.farthest[i] = other ? SHEAF_FAR : (near ? border : 0);
        clipped.lens[i] = volley->lens[walk->lane[i]];
        any |= near || other;
    }
    if (!any)
        return;
    clip_to_view(job->scene, walk, &clipped);
    if (job->scene->camera->orthographic || splat->pointwise)
        connect_points(splat, volley, walk, &clipped);
    Provenance provenances[SHEAF_BATCH];
    if (job->mixed)
        find_rivalries(volley, walk, clipped.near, clipped.far, provenances);
    Beams beams = {splat, volley, walk, &clipped, provenances};
    for (size_t i = 0; i < walk->ray.count; i++)
        if (clipped.near[i] < clipped.far[i] && !splat->smokes[walk->ray.medium[i]])
            keep_piece(&beams, (Piece){i, 0, INFINITY, .passed = vec3_all(1)});
    if (splat->smoky)
        keep_smoky_beams(&beams);
}
