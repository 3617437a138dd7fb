/* What the lights on shapes share. */
#ifndef AREA_AREA_H
#define AREA_AREA_H

#include <sheaf/scene.h>

#include "../cone.h"

struct area {
    sheaf_vec3 radiance;
    bool two_sided, visible;
    Cone cone; /* of a floodlight */
    sheaf_point beam;

    float area;
    float inner_share; /* of the power: a half or nothing */
    /* The density of a position is the length of this matrix times the normal there. Only on an ellipsoid,
     * which is sampled as a stretched sphere, does it vary. */
    sheaf_mat3 to_density;
    sheaf_emission_call *place;

    sheaf_shape shape;
    float *cumulative; /* a mesh's area up to and including each triangle, over the whole */
    sheaf_parallelogram quad;
    sheaf_vec3 quad_normal;
};

SHEAF_INLINE float position_density(const struct area *light, sheaf_vec3 normal) {
    return vec3_length(mat3_apply_transposed(&light->to_density, normal));
}

#define GLOW_PARAMS                                                                                          \
    SHEAF_PARAM(struct area, radiance, COLOR, 0, INFINITY, "the pixel value when it is seen directly", 1, 1, \
                1),                                                                                          \
        SHEAF_PARAM(struct area, visible, BOOL, 0, 1, "whether the camera sees it glow directly", 1)

extern const sheaf_plugin floodlight;

/* area.c */
bool area_init(void *self, const sheaf_setup *setup);
const void *area_trait(const void *self, const char *id);

/* places.c */
bool prepare_mesh(struct area *light); /* false without memory */
void prepare_sphere(struct area *light);
bool is_quad(const struct area *light);
sheaf_emission_call place, place_for, density_for;

#endif
