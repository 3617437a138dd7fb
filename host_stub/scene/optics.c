/* The shapes that light passes in closed form: glass balls and flat mirrors. */
#include <sheaf/maths/spectrum.h>
#include <sheaf/medium.h>
#include <sheaf/rays.h>

#include "scene/fields.h"

static bool scatters(const Builder *builder, int32_t medium) {
    if (medium == SHEAF_NONE)
        return false;
    const sheaf_object *object = &g_array_index(builder->media.used, sheaf_object, medium);
    return ((const sheaf_medium *)object->plugin->table)->scatters(object->self);
}

static bool is_ball(const Builder *builder, const sheaf_shape *shape, sheaf_smooth_dielectric glass,
                    bool foggy) {
    bool clear = shape->inside == shape->outside ? !foggy : !scatters(builder, shape->inside);
    return shape->round && !shape->inverted && shape->light == SHEAF_NONE && clear &&
           sheaf_index_at(glass, SHEAF_LONGEST) > 1;
}

sheaf_dvec3 area_of(const sheaf_shape *mesh, size_t triangle) {
    const uint32_t *corners = &mesh->indices[3 * triangle];
    sheaf_dvec3 base = vec3_widen(mesh->positions[corners[0]]);
    return dvec3_cross(dvec3_sub(vec3_widen(mesh->positions[corners[1]]), base),
                       dvec3_sub(vec3_widen(mesh->positions[corners[2]]), base));
}

/* Fills in the plane of a mesh, and returns whether all its vertices and normals keep to it. */
static bool find_plane(const sheaf_shape *mesh, sheaf_mirror *plane) {
    sheaf_dvec3 area = {0};
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        sheaf_dvec3 own = area_of(mesh, triangle);
        area = dvec3_step(area, own, copysign(1, dvec3_dot(area, own)));
    }
    plane->point = mesh->positions[mesh->indices[0]];
    plane->normal = dvec3_narrow(dvec3_unit(area));
    for (size_t k = 0; k < 3 * (size_t)mesh->triangle_count; k++) {
        uint32_t vertex = mesh->indices[k];
        float height = vec3_dot(vec3_sub(mesh->positions[vertex], plane->point), plane->normal);
        if (fabsf(height) > sheaf_clearance(mesh) / 4 ||
            (mesh->normals && vec3_length(vec3_cross(mesh->normals[vertex], plane->normal)) > 1e-5F))
            return false;
    }
    return true;
}

void find_optics(Builder *builder) {
    bool foggy = false;
    for (guint i = 0; i < builder->media.used->len; i++)
        foggy |= scatters(builder, (int32_t)i);
    GArray *balls = g_array_new(false, false, sizeof(sheaf_ball));
    GArray *mirrors = g_array_new(false, false, sizeof(sheaf_mirror));
    for (guint i = 0; i < builder->shapes->len; i++) {
        sheaf_shape *shape = builder->shapes->pdata[i];
        const sheaf_object *material = &g_array_index(builder->materials.used, sheaf_object, shape->material);
        const sheaf_smooth_dielectric *glass = sheaf_trait(material, SHEAF_TRAIT_SMOOTH_DIELECTRIC);
        shape->disperses = glass && (shape->disperses || glass->cauchy != 0);
        if (shape->coverage || shape->normal_map || shape->overlap || shape->placement)
            continue;
        if (glass && is_ball(builder, shape, *glass, foggy)) {
            sheaf_ball ball = {shape->centre, shape->radius, *glass, (int32_t)i};
            shape->ball = (int32_t)balls->len;
            g_array_append_val(balls, ball);
        }
        sheaf_mirror mirror = {.shape = (int32_t)i};
        if (shape->kind == SHEAF_MESH && sheaf_trait(material, SHEAF_TRAIT_MIRROR) &&
            find_plane(shape, &mirror)) {
            shape->mirror = (int32_t)mirrors->len;
            g_array_append_val(mirrors, mirror);
        }
    }
    sheaf_scene *view = &builder->scene->view;
    view->ball_count = balls->len;
    view->balls = keep(builder, g_array_free(balls, false));
    view->mirror_count = mirrors->len;
    view->mirrors = keep(builder, g_array_free(mirrors, false));
}
