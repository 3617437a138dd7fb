/* raster-gather: the hourglass, with one batch of sheets for the whole frame, drawn afresh in each pass.
 *     "strategies": "raster-gather+meridian", "parameters": {"raster-gather": {"batch": 32}}
 *
 * A sheet is a point on a light and a ray from there, into whichever ball a segment has. Since all segments
 * get the same sheets, a block of pixels can rule out at once those that do not show in it. */
#include "lines.h"

struct gather {
    int32_t batch;
    bool rasterise;
};

enum { DRAW_LIGHT, DRAW_PLACE, SHEETS_BRANCH };

/* Nanoseconds. They must not depend on `rasterise`, or it would change how the work is shared. */
static const double SHEET_WORK = 30, PAIR_WORK = 1;

/* The lights of the pass, as stand-in segments for sheaf_try_balls. */
typedef struct {
    sheaf_segments seeds;
    sheaf_emission sites;
} Sources;

/* Sheets in rows, so that a batch of them is shaped at once. */
typedef struct SHEAF_ALIGNED {
    double heading[2][SHEAF_BATCH], emitted[2][SHEAF_BATCH];
    double miss[SHEAF_BATCH], exit[SHEAF_BATCH];
} Sheets;

static void draw_sources(sheaf_job *job, uint32_t count, Sources *sources) {
    sheaf_segments *seeds = &sources->seeds;
    sheaf_emission *sites = &sources->sites;
    SHEAF_ALIGNED float choice[SHEAF_BATCH];
    const uint32_t stream = job->stream;
    const uint32_t first = job->pass * count;
    seeds->count = sites->count = count;
    SHEAF_LANES(k, count) {
        uint32_t index = seeds->index[k] = first + (uint32_t)k;
        sheaf_pair u = sheaf_random(stream, index, DRAW_PLACE);
        choice[k] = sheaf_random(stream, index, DRAW_LIGHT).x;
        sites->u[0][k] = u.x;
        sites->u[1][k] = u.y;
        sites->moment.wavelength[k] = sites->moment.time[k] = seeds->length[k] = 0;
        seeds->stream[k] = sheaf_branch(stream, SHEETS_BRANCH);
        vec3_put(&seeds->origin, k, vec3_all(0));
        vec3_put(&seeds->direction, k, vec3_all(0));
    }
    job->host->pick(job, count, choice, seeds->light);
    job->host->place(job, seeds->light, sites);
    seeds->light_position = sites->position;
}

/* Takes the segments that are waiting and have the ball and the index of `first`. */
static void take_lines(const sheaf_segments *segments, size_t first, sheaf_vec3 centre, bool *waiting,
                       Lines *lines) {
    uint32_t count = 1;
    lines->segment[0] = (int32_t)first;
    for (size_t i = first + 1; i < segments->count; i++) {
        bool alike =
            (segments->ball[i] == segments->ball[first]) & (segments->eta[i] == segments->eta[first]);
        lines->segment[count] = (int32_t)i;
        count += alike ? 1 : 0;
        waiting[i] &= !alike;
    }
    lines->count = count;
    SHEAF_INDEPENDENT for (size_t k = 0; k < count; k++) {
        int32_t i = lines->segment[k];
        dvec3_put(&lines->origin, k, dvec3_sub(sheaf_origin_at(segments, i), vec3_widen(centre)));
        dvec3_put(&lines->direction, k, sheaf_direction_at(segments, i));
    }
}

static void cross_sheet(sheaf_job *job, Sheet sheet, int32_t chords, const Sources *sources, size_t source,
                        const Lines *lines) {
    sheaf_crossings roots[2];
    SHEAF_LANES(i, lines->count)
        meet_sheet(sheet, chords, lines->segment[i], dvec3_at(&lines->origin, i),
                   dvec3_at(&lines->direction, i), roots, i);
    const int32_t light = sources->seeds.light[source];
    const sheaf_site site = sheaf_site_at(&sources->sites, source);
    for (int root = 0; root < 2; root++) {
        roots[root].count = lines->count;
        roots[root].gives = SHEAF_GIVES_LIGHT | SHEAF_GIVES_POSITION;
        SHEAF_LANES(i, lines->count) {
            roots[root].light[i] = light;
            dvec3_put(&roots[root].light_position, i, vec3_widen(site.position));
            vec3_put(&roots[root].light_normal, i, site.normal);
        }
        job->host->cross(job, &roots[root]);
    }
}

static void shape_sheets(const sheaf_ball_tries *tries, Sheets *sheets) {
    SHEAF_LANES(k, tries->crossings.count) {
        Sheet sheet = sheet_of(tries, k);
        sheets->heading[0][k] = sheet.leaving.heading.x;
        sheets->heading[1][k] = sheet.leaving.heading.y;
        sheets->emitted[0][k] = sheet.emitted.x;
        sheets->emitted[1][k] = sheet.emitted.y;
        sheets->miss[k] = sheet.leaving.miss;
        sheets->exit[k] = sheet.exit;
    }
}

static Sheet sheet_at(const sheaf_ball_tries *tries, const Sheets *sheets, size_t k) {
    return (Sheet){
        {dvec3_at(&tries->axis, k), {sheets->heading[0][k], sheets->heading[1][k]}, sheets->miss[k]},
        {sheets->emitted[0][k], sheets->emitted[1][k]},
        sheets->exit[k]};
}

static void cross_bundle(const struct gather *gather, sheaf_job *job, const Sources *sources,
                         uint32_t attempt, const Bundle *bundle) {
    sheaf_ball_tries tries;
    Sheets sheets;
    sheaf_try_balls(job, &sources->seeds, attempt, &tries);
    shape_sheets(&tries, &sheets);
    for (size_t k = 0; k < tries.crossings.count; k++) {
        if (tries.crossings.segment[k] == SHEAF_NONE)
            continue;
        Lines kept;
        Sheet sheet = sheet_at(&tries, &sheets, k);
        const Lines *lines = gather->rasterise ? cull_lines(bundle, &sheet, &kept) : &bundle->lines;
        if (lines->count)
            cross_sheet(job, sheet, tries.crossings.chords[k], sources, tries.lane[k], lines);
        job->work += SHEET_WORK + PAIR_WORK * bundle->lines.count;
    }
}

static void gather_cross(const void *self, sheaf_job *job, const sheaf_segments *segments) {
    const struct gather *gather = self;
    Sources sources;
    bool waiting[SHEAF_BATCH];
    memset(waiting, true, sizeof waiting);
    draw_sources(job, (uint32_t)gather->batch, &sources);
    for (size_t first = 0; first < segments->count; first++) {
        if (!waiting[first])
            continue;
        Bundle bundle;
        const sheaf_ball *ball = &job->scene->balls[segments->ball[first]];
        take_lines(segments, first, ball->centre, waiting, &bundle.lines);
        bound_lines(&bundle, ball->radius);
        SHEAF_LANES(k, sources.seeds.count) {
            sources.seeds.ball[k] = segments->ball[first];
            sources.seeds.eta[k] = segments->eta[first];
        }
        for (uint32_t attempt = 0; attempt < SHEAF_BALL_TRIES; attempt++)
            cross_bundle(gather, job, &sources, attempt, &bundle);
    }
}

/* `pick` has its own chances, which are not those of a segment's light. */
static void gather_density(const void *self, sheaf_job *job, const sheaf_records *records, double *result) {
    const struct gather *gather = self;
    const sheaf_segments *segment = &records->segment;
    hourglass_density(self, job, records, result);
    for (size_t k = 0; k < records->crossing.count; k++)
        result[k] *= (float)gather->batch * job->scene->lights[segment->light[k]].probability /
                     segment->light_chance[k];
}

static const sheaf_param params[] = {
    SHEAF_PARAM(struct gather, batch, INT, 1, SHEAF_BATCH, "rays that are swept in each pass", 32),
    SHEAF_PARAM(struct gather, rasterise, BOOL, 0, 1,
                "visit only the camera rays near each sheet; the image is the same without", 1),
    {0},
};

static const sheaf_strategy strategy = {
    .size = sizeof(sheaf_strategy),
    .bias = SHEAF_UNBIASED,
    .needs = SHEAF_NEEDS_FOG | SHEAF_NEEDS_BALL,
    .infinite_variance = true,
    .claims = ball_caustics,
    .member = &(const sheaf_member){sizeof(sheaf_member), SHEAF_MEASURE_SEGMENT_LIGHT, SHEAF_BY_BALL,
                                    gather_cross, gather_density},
    .sweeps =
        "Draws one batch of hourglasses for the whole frame, and visits only the pixels that each covers",
    .singular = "touches the surface, or meets the axis",
    .use = "With `meridian`, when smooth streaks are better than grain",
};

const sheaf_plugin raster_gather = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_STRATEGY,
    .name = "raster-gather",
    .help = "one batch of hourglasses, drawn across the whole frame",
    .params = params,
    .instance_size = sizeof(struct gather),
    .table = &strategy,
};
