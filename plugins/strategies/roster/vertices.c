/* Members that begin on the glass. Each draws a point of the ball and an angle of incidence there, sweeps the
 * ray round the ball's normal, and follows each crossing back to see whether it came from the lamp. The
 * smaller the lamp, the fewer do. */
#include <sheaf/maths/ball.h>
#include <sheaf/maths/revolve.h>
#include <sheaf/maths/sampling.h>

#include "quads.h"

enum { DRAW_VERTEX = SHEAF_BALL_TRIES }; /* and one more for each try */

static const double VERTEX_WORK = 60; /* nanoseconds */

typedef enum { AT_ENTRY, AT_EXIT, AT_REFLECTION } Seed;

/* The sweep is the same for each of them but for its axis, which is the normal at the vertex or its opposite.
 */
SHEAF_INLINE void sweep_vertices(const sheaf_ball_tries *tries, const Quads *quads,
                                 const sheaf_vec3s *normals, bool at_entry, double sign,
                                 sheaf_crossings *crossings) {
    SHEAF_LANES(i, tries->crossings.count) {
        double radius = tries->radius[i];
        sheaf_dvec3 normal = dvec3_unit(vec3_widen(vec3_at(normals, i)));
        sheaf_dpair incidence = {sqrt(tries->u[i]), sqrt(1 - tries->u[i])};
        sheaf_dpair turn =
            sheaf_ball_deviation(incidence.y, incidence.x, tries->eta[i], tries->crossings.chords[i]);
        sheaf_dpair onward = sheaf_dturn(incidence, turn);
        sheaf_revolution line = at_entry ? (sheaf_revolution){dvec3_neg(normal), onward, radius * incidence.y}
                                         : (sheaf_revolution){normal, incidence, -radius * incidence.y};
        sheaf_meeting meeting = sheaf_revolve(line, dvec3_at(&tries->origin, i),
                                              dvec3_at(&tries->direction, i), sign, radius * incidence.x);

        /* From the exit, the side has the other sign, and so going back turns the same way as going on. */
        sheaf_dpair heading = at_entry ? incidence : onward;
        sheaf_dvec3 emitted = dvec3_blend(line.axis, heading.x, meeting.side, heading.y);
        sheaf_dvec3 aside = dvec3_blend(meeting.side, heading.x, line.axis, -heading.y);
        sheaf_dvec3 entry = dvec3_blend(aside, line.miss, emitted, -radius * incidence.x);
        trace_back(quad_at(quads, i), dvec3_add(dvec3_at(&tries->centre, i), entry), emitted,
                   meeting.distance, crossings, i);
        dvec3_put(&crossings->emitted, i, emitted);
    }
}

SHEAF_INLINE bool suits(Seed seed, double chords) {
    return seed == AT_ENTRY || (seed == AT_EXIT) == (chords > 0);
}

/* A reflection is all that AT_REFLECTION looks for, so it does not leave that to the second try. */
SHEAF_INLINE void cross_vertices(sheaf_job *job, const sheaf_segments *segments, Seed seed) {
    for (uint32_t attempt = 0; attempt < (seed == AT_REFLECTION ? 1 : SHEAF_BALL_TRIES); attempt++) {
        sheaf_ball_tries tries;
        Quads quads;
        sheaf_vec3s normals = {0};
        sheaf_try_balls(job, segments, attempt, &tries);
        sheaf_crossings *tried = &tries.crossings;
        tried->gives = SHEAF_GIVES_POSITION;
        find_quads(job->scene, segments, tries.lane, tried->count, &quads);
        for (size_t i = 0; i < tried->count; i++) {
            sheaf_pair u = sheaf_random(segments->stream[tries.lane[i]], segments->index[tries.lane[i]],
                                        DRAW_VERTEX + attempt);
            vec3_put(&normals, i, sheaf_in_cone(vec3_of(0, 0, 1), 2, u.x, u.y));
            tried->chords[i] = seed == AT_REFLECTION ? 0 : tried->chords[i];
            tried->segment[i] = suits(seed, tried->chords[i]) ? tried->segment[i] : SHEAF_NONE;
        }
        for (int sign = -1; sign <= 1; sign += 2) {
            sweep_vertices(&tries, &quads, &normals, seed == AT_ENTRY, sign, tried);
            job->host->cross(job, tried);
        }
        job->work += VERTEX_WORK * tried->count;
    }
}

SHEAF_INLINE void vertex_density(const sheaf_job *job, const sheaf_records *records, Seed seed,
                                 double *result) {
    Quads quads;
    const uint32_t count = records->crossing.count;
    find_quads(job->scene, &records->segment, NULL, count, &quads);
    SHEAF_LANES(k, count) {
        Quad quad = quad_at(&quads, k);
        double radius = records->radius[k];
        double chords = records->crossing.chords[k];
        sheaf_dvec3 centre = dvec3_at(&records->centre, k);
        sheaf_dvec3 emitted = dvec3_at(&records->crossing.emitted, k);
        sheaf_dvec3 arriving = dvec3_at(&records->arriving, k);
        sheaf_dvec3 point = dvec3_sub(dvec3_at(&records->point, k), centre);
        sheaf_dvec3 light = dvec3_sub(dvec3_at(&records->crossing.light_position, k), centre);
        sheaf_dvec3 closest = seed == AT_ENTRY ? dvec3_across(light, emitted) : dvec3_across(point, arriving);
        double half_chord = sheaf_droot(radius * radius - dvec3_dot(closest, closest));
        sheaf_dvec3 vertex = seed == AT_ENTRY ? dvec3_step(closest, emitted, -half_chord)
                                              : dvec3_step(closest, arriving, half_chord);

        /* The cosine of incidence was drawn in proportion to itself, which cancels. */
        double tries = seed == AT_REFLECTION ? 1 : sheaf_chords_density(chords);
        double drawn = tries * records->segment.light_chance[k] * records->segment.ball_chance[k] /
                       (2 * SHEAF_PI * radius * radius);
        double own = drawn * fabs(dvec3_dot(emitted, quad.normal)) * records->spread[k] *
                     sheaf_swept_area(dvec3_scale(vertex, 1 / radius), point, arriving,
                                      sheaf_direction_at(&records->segment, k));
        result[k] = (quad.area > 0) & suits(seed, chords) ? own : 0;
    }
}

#define VERTEX(symbol, seed, name, help, pattern, paths, ...)                                           \
    CROSS(symbol, cross_vertices, seed)                                                                 \
    DENSITY(symbol, vertex_density, seed)                                                               \
    static const sheaf_claim symbol##_claims[] = {{pattern, 15, paths}, {0}};                           \
    SHEAF_MEMBER(symbol, name, help, SHEAF_BY_BALL, HEAVY_TAILED(SHEAF_NEEDS_BALL | SHEAF_NEEDS_QUADS), \
                 .claims = symbol##_claims, __VA_ARGS__)

VERTEX(vertex_hourglass, AT_ENTRY, "vertex-hourglass",
       "a ray into a glass ball, swept round the normal where it enters", "A B V .* E",
       "a lamp's caustic of a ball in fog",
       .sweeps = "Draws a point of entry and an angle there, and sweeps the azimuth and the travel",
       .singular = "touches the surface", .use = "For a lamp that fills most of the ball's sky");
VERTEX(exit_cone, AT_EXIT, "exit-cone", "a ray out of a glass ball, swept round the normal where it leaves",
       "A T I* T V .* E", "a lamp's light through a ball, in fog",
       .sweeps = "Draws a point of exit and an angle there, and sweeps the azimuth and the travel",
       .singular = "touches the cone, or passes its apex", .use = "In a mixture, for a very large lamp");
VERTEX(reflection_cone, AT_REFLECTION, "reflection-cone",
       "a ray off a glass ball, swept round the normal there", "A R V .* E",
       "a lamp's light off a ball, in fog",
       .sweeps = "Draws a point of reflection and an angle there, and sweeps the azimuth and the travel",
       .singular = "touches the cone, or passes its apex", .use = "In a mixture, for a very large lamp");
