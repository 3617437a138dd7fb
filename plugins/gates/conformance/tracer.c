/* The ledger's oracle: a light tracer in double precision. Beyond vector algebra it shares nothing with the
 * renderer: its numbers, rays, optics, fog and camera are its own. Keep it so.
 *
 * A photon follows the events of its class, and its last point is joined to the eye. No point of a lamp's
 * image can be, so that class is followed back from the eye. */
#include <complex.h>
#include <stdlib.h>
#include <string.h>

#include "world.h"

enum { PHOTONS = 256 /* in a pass */, DIMENSIONS = 8, NEWTON_STEPS = 6 };
enum { ON_LIGHT, TOWARD = 3, IN_FOG = 5, FACET };

static const double PI = 3.14159265358979323846;
static const double STRAY = 1.0 / 16; /* of the photons are not aimed, so that the aim cannot bias */
static const double CLEAR = 1e-9;     /* nearer hits are the surface that a ray leaves */

typedef sheaf_dvec3 Vector;

typedef struct {
    Vector at, heading;
    double power;
    bool in_glass;
} Photon;

typedef struct {
    const Thing *thing; /* NULL for a miss */
    double distance;
} Hit;

/* Distances along a ray. */
typedef struct {
    double from, to;
} Span;

/* The part of a span in which a coordinate of the ray is within `half` of 0. An empty one ends at 0. */
static Span within(double start, double rate, double half, Span span) {
    double middle = -start / rate;
    span = (Span){fmax(middle - half / fabs(rate), span.from), fmin(middle + half / fabs(rate), span.to)};
    return span.from < span.to ? span : (Span){0, 0};
}

static Span fog_on(World world, Vector at, Vector heading, double length) {
    return within(FOG_DEPTH + at.z, heading.z, world.set->fog, (Span){0, length});
}

static double transmittance(World world, Vector at, Vector heading, double length) {
    Span fog = fog_on(world, at, heading, length);
    return exp((SIGMA_S + SIGMA_A) * (fog.from - fog.to));
}

/* Not a number, or not above 0, for a miss. */
static double distance_to(const Thing *thing, Vector at, Vector heading) {
    Vector offset = dvec3_sub(thing->at, at);
    if (thing->radius > 0) {
        double middle = dvec3_dot(offset, heading);
        double half = sqrt(thing->radius * thing->radius - dvec3_dot(offset, offset) + middle * middle);
        return middle - half > CLEAR ? middle - half : middle + half;
    }
    Vector normal = dvec3_cross(thing->u, thing->v);
    Vector moment = dvec3_cross(offset, heading);
    double facing = dvec3_dot(normal, heading);
    double u = dvec3_dot(moment, thing->v) / facing;
    double v = -dvec3_dot(moment, thing->u) / facing;
    return u >= 0 && u <= 1 && v >= 0 && v <= 1 ? dvec3_dot(offset, normal) / facing : NAN;
}

static Hit first_hit(const Thing *things, Vector at, Vector heading) {
    Hit hit = {NULL, INFINITY};
    for (; things->stuff; things++) {
        double distance = distance_to(things, at, heading);
        if (distance > CLEAR && distance < hit.distance)
            hit = (Hit){things, distance};
    }
    return hit;
}

/* The one that faces the photon. */
static Vector normal_at(const Thing *thing, const Photon *photon) {
    Vector normal =
        dvec3_unit(thing->radius > 0 ? dvec3_sub(photon->at, thing->at) : dvec3_cross(thing->u, thing->v));
    return dvec3_dot(normal, photon->heading) < 0 ? normal : dvec3_neg(normal);
}

static double squared(double complex z) {
    return creal(z) * creal(z) + cimag(z) * cimag(z);
}

/* Fresnel's, of unpolarised light. */
static double reflectance(double cosine, double complex index) {
    double complex inner = csqrt(index * index - 1 + cosine * cosine);
    double complex outer = index * index * cosine;
    return (squared(cosine - inner) / squared(cosine + inner) +
            squared(outer - inner) / squared(outer + inner)) /
           2;
}

static Vector about(Vector axis, double cosine, double turns) {
    Vector first = dvec3_unit(dvec3_cross(axis, fabs(axis.x) < 0.9 ? dvec3_of(1, 0, 0) : dvec3_of(0, 1, 0)));
    Vector side = dvec3_blend(first, cos(2 * PI * turns), dvec3_cross(axis, first), sin(2 * PI * turns));
    return dvec3_blend(axis, cosine, side, sqrt(1 - cosine * cosine));
}

/* The intensity of the whole light, as if it were all at one of its points. */
static double intensity(const Light *light, Vector heading) {
    Vector area = dvec3_cross(light->edges[0], light->edges[1]);
    if (light->event == 'A')
        return fmax(dvec3_dot(area, heading), 0);
    if (light->event == 'G')
        return fabs(dvec3_dot(area, light->edges[2]));
    if (light->event == 'P')
        return 1;
    double rim = cos(light->angle * PI / 180);
    double ramp = fmax(dvec3_dot(dvec3_unit(light->edges[0]), heading) - rim, 0) / (1 - rim);
    return ramp * ramp * (3 - 2 * ramp);
}

static Photon emit(const Set *set, const double *u) {
    const Light *light = &set->light;
    Vector at = light->at;
    for (size_t k = 0; light->event != 'F' && k < 3; k++)
        at = dvec3_step(at, light->edges[k], u[ON_LIGHT + k]);
    Vector toward = dvec3_sub(set->aim.at, at);
    Vector axis = dvec3_unit(toward);
    double cap = 1 - sqrt(1 - set->aim.radius * set->aim.radius / dvec3_dot(toward, toward));
    double stray = u[TOWARD] / STRAY;
    double drop = stray < 1 ? cap + (2 - cap) * stray : cap * (u[TOWARD] - STRAY) / (1 - STRAY);
    double steradians = 2 * PI * (stray < 1 ? (2 - cap) / STRAY : cap / (1 - STRAY));
    Vector heading = about(axis, 1 - drop, u[TOWARD + 1]);
    return (Photon){at, heading, intensity(light, heading) * steradians};
}

static void reflect(Photon *photon, Vector normal, double complex index) {
    double cosine = -dvec3_dot(photon->heading, normal);
    photon->power *= reflectance(cosine, index);
    photon->heading = dvec3_step(photon->heading, normal, 2 * cosine);
}

static void refract(Photon *photon, Vector normal) {
    double index = photon->in_glass ? 1 / INDEX : INDEX;
    double cosine = -dvec3_dot(photon->heading, normal);
    double inner = sqrt(fmax(index * index - 1 + cosine * cosine, 0));
    photon->power *= 1 - reflectance(cosine, index);
    photon->heading = dvec3_blend(photon->heading, 1 / index, normal, (cosine - inner) / index);
    photon->in_glass = !photon->in_glass;
}

/* Smith's Lambda of GGX. */
static double masking(double cosine) {
    return (sqrt(1 + ROUGHNESS * ROUGHNESS * (1 / (cosine * cosine) - 1)) - 1) / 2;
}

/* Facets are drawn by their area on the surface, seen or not. */
static void glance(Photon *photon, Vector normal, const double *u) {
    double upright = 1 / sqrt(1 + ROUGHNESS * ROUGHNESS * u[FACET] / (1 - u[FACET]));
    Vector facet = about(normal, upright, u[FACET + 1]);
    double in = -dvec3_dot(photon->heading, normal);
    double facing = -dvec3_dot(photon->heading, facet);
    reflect(photon, facet, METAL_ETA + METAL_K * I);
    double out = dvec3_dot(photon->heading, normal);
    photon->power *= facing > 0 && out > 0 ? facing / (in * upright * (1 + masking(in) + masking(out))) : 0;
}

static void meet(Photon *photon, const Thing *thing, char event, const double *u) {
    Vector normal = normal_at(thing, photon);
    if (event == 'T' && thing->stuff == BALL)
        refract(photon, normal);
    else if (event == 'R' && thing->stuff == BALL)
        reflect(photon, normal, INDEX);
    else if (event == 'W' && thing->stuff == MIRROR)
        reflect(photon, normal, METAL_ETA + METAL_K * I);
    else if (event == 'D' && thing->stuff == GLOSSY)
        glance(photon, normal, u);
    else
        photon->power = 0;
}

static double screen_edge(World world) {
    return tan(world.set->fov * PI / 360);
}

/* The share of the light that the pane or the fold hands on to the eye. */
static double handed_on(World world, double cosine) {
    if (world.setting == GLAZED)
        return pow(1 - reflectance(cosine, INDEX), 2);
    return world.setting == FOLDED ? reflectance(cosine, METAL_ETA + METAL_K * I) : 1;
}

/* What a unit intensity at the point adds to the mean of the picture, and the direction in which it must
 * shine. A ray that leaves the eye with the slope t is, at the depth z, as far from the axis as
 * t (z - w) + t w / sqrt(n^2 + (n^2 - 1) t^2), once it has crossed a pane of thickness w and index n. */
static double importance(World world, const Thing *things, Vector point, Vector *back) {
    const bool glazed = world.setting == GLAZED;
    double thickness = glazed ? PANE_BACK - PANE_FRONT : 0;
    double off_axis = sqrt(point.x * point.x + point.y * point.y);
    double slope = 0;
    double rate = 1;
    for (int step = 0; step < (glazed ? NEWTON_STEPS : 1); step++) {
        double bend = 1 / sqrt(INDEX * INDEX + (INDEX * INDEX - 1) * slope * slope);
        rate = -point.z - thickness + thickness * INDEX * INDEX * bend * bend * bend;
        slope += (off_axis - slope * (-point.z - thickness + thickness * bend)) / rate;
    }
    Vector screen = {point.x * slope / off_axis, point.y * slope / off_axis, -1};
    double edge = screen_edge(world);
    *back = dvec3_neg(dvec3_unit(screen));
    if (!(fabs(screen.x) < edge && fabs(screen.y) < edge))
        return 0;
    Hit hit = first_hit(things, point, *back);
    if (hit.thing && hit.thing->stuff != PANE && hit.thing->stuff != FOLD)
        return 0;
    return handed_on(world, back->z) * transmittance(world, point, *back, INFINITY) * slope /
           (off_axis * rate * back->z * 4 * edge * edge);
}

/* The point is drawn from that part of the fog which lies within the view's widest extent. */
static double seen_in_fog(World world, const Thing *things, const Photon *photon, double length, double u) {
    Span fog = fog_on(world, photon->at, photon->heading, length);
    double wide = (FOG_DEPTH + world.set->fog) * screen_edge(world);
    Span view =
        within(photon->at.x, photon->heading.x, wide, within(photon->at.y, photon->heading.y, wide, fog));
    if (view.to == 0)
        return 0;
    double distance = view.from + u * (view.to - view.from);
    Vector back;
    double seen = importance(world, things, dvec3_step(photon->at, photon->heading, distance), &back);
    double base = 1 + ANISOTROPY * (ANISOTROPY - 2 * dvec3_dot(photon->heading, back));
    double phase = (1 - ANISOTROPY * ANISOTROPY) / (4 * PI * base * sqrt(base));
    return seen * phase * SIGMA_S * transmittance(world, photon->at, photon->heading, distance) *
           (view.to - view.from);
}

static double seen_on(World world, const Thing *things, const Photon *photon, const Thing *thing) {
    Vector back;
    double seen = thing->stuff == MATTE ? importance(world, things, photon->at, &back) : 0;
    return seen > 0 ? seen * REFLECTANCE / PI * fmax(dvec3_dot(normal_at(thing, photon), back), 0) : 0;
}

static void fly(World world, Photon *photon, double distance) {
    photon->power *= photon->in_glass ? 1 : transmittance(world, photon->at, photon->heading, distance);
    photon->at = dvec3_step(photon->at, photon->heading, distance);
}

static double follow(World world, const Thing *things, const double *u) {
    Photon photon = emit(world.set, u);
    for (const char *event = world.set->events; photon.power > 0; event++) {
        Hit hit = first_hit(things, photon.at, photon.heading);
        if (*event == 'O')
            return photon.power * seen_in_fog(world, things, &photon, hit.distance, u[IN_FOG]);
        if (!hit.thing)
            return 0;
        fly(world, &photon, hit.distance);
        if (!event[1])
            return photon.power * seen_on(world, things, &photon, hit.thing);
        meet(&photon, hit.thing, *event, u);
    }
    return 0;
}

/* A ray that starts and ends in air is dimmed as a photon is. */
static double follow_back(World world, const Thing *things, const double *u) {
    double edge = screen_edge(world);
    Vector screen = {edge * (2 * u[TOWARD] - 1), edge * (2 * u[TOWARD + 1] - 1), -1};
    Photon ray = {.heading = dvec3_unit(screen), .power = 1};
    for (size_t left = strlen(world.set->events); ray.power > 0;) {
        Hit hit = first_hit(things, ray.at, ray.heading);
        const Thing *thing = hit.thing;
        if (!thing)
            return 0;
        fly(world, &ray, hit.distance);
        if (thing->stuff == PANE)
            refract(&ray, normal_at(thing, &ray));
        else if (thing->stuff == FOLD)
            ray.power *= handed_on(world, -ray.heading.z);
        else if (left)
            meet(&ray, thing, world.set->events[--left], u);
        else
            return thing->stuff == LAMP && intensity(&world.set->light, dvec3_neg(ray.heading)) > 0
                       ? ray.power
                       : 0;
    }
    return 0;
}

/* Its points are multiples of the roots of primes, shifted at random, modulo 1. */
double world_trace(World world, uint32_t seed, uint32_t passes) {
    static const double primes[DIMENSIONS] = {11, 13, 17, 2, 3, 5, 7, 19};
    Thing things[MOST_THINGS + 4];
    world_things(world, things);
    double u[DIMENSIONS];
    double stride[DIMENSIONS];
    unsigned short state[3] = {0x5eed, seed & 0xffffU, seed >> 16U};
    for (size_t k = 0; k < DIMENSIONS; k++) {
        u[k] = erand48(state);
        stride[k] = fmod(sqrt(primes[k]), 1);
    }
    const bool scatters = strpbrk(world.set->events, "OD");
    double sum = 0;
    for (uint64_t photon = 0; photon < (uint64_t)passes * PHOTONS; photon++) {
        sum += (scatters ? follow : follow_back)(world, things, u);
        for (size_t k = 0; k < DIMENSIONS; k++)
            u[k] += stride[k] - (u[k] + stride[k] >= 1);
    }
    return sum / passes / PHOTONS;
}
