/* Pieces of the scenes that the tests of transport and of plans share. */
#ifndef TESTS_TRANSPORT_SCENES_H
#define TESTS_TRANSPORT_SCENES_H

#include "support/estimate.h"

#define GREY_FOG "medium=fog; media.fog={'type': 'homogeneous', 'sigma_s': 0.1, 'sigma_a': 0.025, 'g': 0.3};"
#define TINTED_FOG GREY_FOG "media.fog.sigma_s=[0.06, 0.12, 0.2]; media.fog.sigma_a=[0.15, 0.1, 0.12];"
#define VIEW \
    "camera={'from': [0.3, -0.5, -6], 'to': [0, -1, 0], 'fov': 45}; film={'width': 16, 'height': 16};"
#define POINT_LIGHT "lights=[{'type': 'point', 'position': [0, 4, 0], 'intensity': 1}];"

#define GLASS "{'type': 'dielectric', 'eta': 1.5}"
#define BLACK "{'type': 'diffuse', 'reflectance': 0}"
#define SPHERE(centre, radius, material) \
    "{'type': 'sphere', 'center': [" centre "], 'radius': " #radius ", 'material': " material "}"
#define BALL SPHERE("0, 0, 0", 1, GLASS)
#define FLOOR(height) "{'type': 'quad', 'corner': [-5, " #height ", -5], 'u': [0, 0, 10], 'v': [10, 0, 0]}"
/* It faces down. */
#define PANEL                                                                                        \
    "{'type': 'quad', 'corner': [-1.5, 3, -1.5], 'u': [3, 0, 0], 'v': [0, 0, 3], 'material': " BLACK \
    ", 'light': {'type': 'area', 'radiance': [1, 0.8, 0.6]}}"

#define INTERFACE "{'type': 'interface'}"

/* A bubble of fog with the eye in it, under a lamp that is large enough for a camera walk to find through
 * glass. Fog next to a lamp would make `naive` noisy. The material "it" is left to define. */
#define ROOM                                                                                             \
    TINTED_FOG VIEW "shapes=[" SPHERE("0, -1, 0", 1.3, "'it'") "," FLOOR(-2.5) "," PANEL "," SPHERE(     \
        "0, -1.5, -2", 4.3, INTERFACE) "];"                                                              \
                                       "shapes.2.corner=[-2, 3.5, -4]; shapes.2.u.0=5; shapes.2.v.2=5; " \
                                       "shapes.3.inside=fog; shapes.3.outside=null;"                     \
                                       "shapes.2.inside=null; shapes.2.outside=null;"

#define BALL_SCENE GREY_FOG VIEW POINT_LIGHT "shapes=[" BALL "];"
#define BALL_ROOM TINTED_FOG VIEW POINT_LIGHT "shapes=[" BALL "," FLOOR(-2.5) "];"

#endif
