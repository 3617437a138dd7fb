#include "scene/fields.h"

enum { WIDEST_IMAGE = 16384 };

static Affine read_look_at(Builder *builder, const cJSON *object) {
    sheaf_dvec3 from = read_vector(builder, object, "from", dvec3_all(0));
    sheaf_dvec3 to = read_vector(builder, object, "to", dvec3_add(from, dvec3_of(0, 0, -1)));
    sheaf_dvec3 up = dvec3_unit(read_vector(builder, object, "up", dvec3_of(0, 1, 0)));
    sheaf_dvec3 sight = dvec3_sub(to, from);
    if (!isnormal(dvec3_length(sight)))
        fault(builder, object, "the camera's \"from\" and \"to\" give no direction");
    sheaf_dvec3 forward = dvec3_unit(sight);
    sheaf_dvec3 right = dvec3_cross(forward, up);
    if (!(dvec3_length(right) > 1e-9))
        fault(builder, object, "the camera's \"up\" is zero or along its line of sight; choose another");
    right = dvec3_unit(right);
    Affine to_world = affine_transposed((Affine){{right, dvec3_cross(right, forward), forward}});
    to_world.shift = from;
    return to_world;
}

/* From the camera's own space: +x to the image's right, +y up and +z ahead. */
static Affine read_pose(Builder *builder, const cJSON *object) {
    if (!field(object, "transform"))
        return read_look_at(builder, object);
    if (field(object, "from") || field(object, "to") || field(object, "up"))
        fault(builder, field(object, "transform"),
              "a camera takes \"transform\" or from, to and up, not both");
    return read_transform(builder, object);
}

/* From the camera's own space to homogeneous pixels. */
static Affine read_projection(Builder *builder, const cJSON *object, double width, double height) {
    double fov = read_number(builder, object, "fov", BETWEEN(0.001, 179.9), 45);
    double shorter = fmin(width, height);
    double window[4] = {-width / shorter, width / shorter, -height / shorter, height / shorter};
    read_numbers(builder, object, "window", BETWEEN(-1e6, 1e6), 4, window);
    if (fmin(window[1] - window[0], window[3] - window[2]) < 1e-6)
        fault(builder, field(object, "window"),
              "\"window\" is [xmin, xmax, ymin, ymax], and each maximum must be above its minimum");
    double focal = 1 / tan(fov * (SHEAF_PI / 360));
    double across = width / (window[1] - window[0]);
    double down = height / (window[3] - window[2]);
    return (Affine){
        {{across * focal, 0, -across * window[0]}, {0, -down * focal, down * window[3]}, {0, 0, 1}}};
}

sheaf_camera *read_camera(Builder *builder, const cJSON *object, const cJSON *film) {
    allow_keys(builder, object, "camera", NAMES("from", "to", "up", "transform", "fov", "window", "medium"));
    sheaf_camera *camera = keep(builder, g_new0(sheaf_camera, 1));
    camera->width = (uint32_t)read_number(builder, film, "width", WHOLE(1, WIDEST_IMAGE), 1280);
    camera->height = (uint32_t)read_number(builder, film, "height", WHOLE(1, WIDEST_IMAGE), 720);
    Affine to_world = read_pose(builder, object);
    Affine to_image = affine_then(affine_inverse(to_world),
                                  read_projection(builder, object, camera->width, camera->height));
    /* A scaled camera sees the same picture, and its depths must still be true ones. */
    to_image = affine_then(to_image, affine_scaling(dvec3_all(1 / dvec3_length(to_image.row[2]))));
    camera->to_image = affine_narrow(to_image);
    camera->from_image = affine_narrow(affine_inverse(to_image));
    camera->pixels_per_steradian = (float)fabs(affine_determinant(to_image));
    if (!isnormal(camera->pixels_per_steradian) || !isfinite(dvec3_length(to_world.shift)))
        fault(builder, object, "the camera's transform is too extreme to make a picture");
    builder->scene->eye = to_world.shift;
    return camera;
}
