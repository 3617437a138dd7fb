/* What the files of `lamp-images` share.
 *
 * A path by a ball lies in one plane with the centre. Pairs are points of that plane, in radii from the
 * centre: x toward the eye, and y to the side on which the ray meets the glass. */
#ifndef LAMP_IMAGES_IMAGES_H
#define LAMP_IMAGES_IMAGES_H

#include <sheaf/walker.h>

/* A ball as one point of the lens sees it, at one wavelength. */
typedef struct {
    const sheaf_shape *ball;
    sheaf_pair lens;
    sheaf_dvec3 axis; /* unit, from the centre toward the eye */
    double nearness;  /* the radius over the eye's distance; 0 if the camera is orthographic */
    double eta;
    float wavelength;
} View;

/* A point of a light, or a direction of a distant one. */
typedef struct {
    int32_t light;
    sheaf_site site;
    sheaf_dvec3 toward; /* unit, from the ball's centre */
    double nearness;    /* as in View */
} Lamp;

/* A camera ray's way by a ball. */
typedef struct {
    const View *view;
    sheaf_dvec3 side;      /* unit, across the axis */
    sheaf_dpair incidence; /* its cosine and sine */
    int32_t chords;
    float weight; /* for the other balls, and the roulette of the chords */
} Route;

/* Routes with their lamps, on their way to the film. */
typedef struct {
    sheaf_job *job;
    uint32_t count;
    Route route[SHEAF_BATCH];
    Lamp lamp[SHEAF_BATCH];
} Images;

/* Equations for the angle of incidence. Each has one solution at most. */
typedef struct SHEAF_ALIGNED {
    double eye[SHEAF_BATCH], lamp[SHEAF_BATCH], glass[SHEAF_BATCH]; /* both nearnesses, and 1 / eta */
    double chords[SHEAF_BATCH];
    double target[SHEAF_BATCH]; /* of the sweep */
    double branch[SHEAF_BATCH]; /* the sign of its slope; 0 once there is no solution */
    double angle[SHEAF_BATCH];
    Route route[SHEAF_BATCH];
    const Lamp *source[SHEAF_BATCH];
    uint32_t count;
    Images *images;
} Equations;

/* The cosine of an angle whose sine is `ratio` times that of incidence. */
SHEAF_INLINE double lesser_cosine(sheaf_dpair incidence, double ratio) {
    return sheaf_droot(1 - ratio * ratio * incidence.y * incidence.y);
}

/* How fast the angle about the centre, from the eye to the lamp, grows with that of incidence. It is 0 on the
 * fold, where two images of the lamp meet. */
SHEAF_INLINE double sweep_slope(sheaf_dpair incidence, double eye, double lamp, double glass, double chords) {
    return 2 - incidence.x * (eye / lesser_cosine(incidence, eye) + lamp / lesser_cosine(incidence, lamp) +
                              2 * chords * glass / lesser_cosine(incidence, glass));
}

SHEAF_INLINE sheaf_dpair entry_of(const Route *route) {
    const double nearness = route->view->nearness;
    return sheaf_dturn(route->incidence, (sheaf_dpair){lesser_cosine(route->incidence, nearness),
                                                       -nearness * route->incidence.y});
}

/* Turns one end of a chord into the other. */
SHEAF_INLINE sheaf_dpair chord_of(const Route *route) {
    const double sine = route->incidence.y / route->view->eta;
    return (sheaf_dpair){2 * sine * sine - 1, 2 * sine * sheaf_droot(1 - sine * sine)};
}

SHEAF_INLINE sheaf_dpair exit_of(const Route *route) {
    const sheaf_dpair chord = chord_of(route);
    sheaf_dpair point = entry_of(route);
    for (int32_t k = 0; k < route->chords; k++)
        point = sheaf_dturn(point, chord);
    return point;
}

SHEAF_INLINE sheaf_dvec3 in_space(const Route *route, sheaf_dpair vector) {
    return dvec3_blend(route->view->axis, vector.x, route->side, vector.y);
}

/* The direction in which the camera ray leaves the ball. */
SHEAF_INLINE sheaf_vec3 onward_from(const Route *route, sheaf_dpair exit) {
    return dvec3_narrow(in_space(route, sheaf_dturn(exit, route->incidence)));
}

/* A point of the ball, just clear of the glass: outside it for `side` 1, and inside for -1. */
SHEAF_INLINE sheaf_vec3 on_ball(const Route *route, sheaf_dpair point, float side) {
    const sheaf_shape *ball = route->view->ball;
    return dvec3_narrow(dvec3_step(vec3_widen(ball->centre), in_space(route, point),
                                   ball->radius + side * sheaf_clearance(ball)));
}

/* solve.c. `route` lacks its side and incidence. The lamp must last until the equations are solved. */
void pose_equations(Equations *equations, Route route, const Lamp *lamp);
void solve_equations(Equations *equations);

/* rate.c: the quality of a claim on the lights with this event. */
uint32_t rate_lights(const sheaf_scene *scene, uint32_t event, uint32_t best);

/* light.c */
void add_image(Images *images, const Route *route, const Lamp *lamp);
void deposit_images(Images *images);

#endif
