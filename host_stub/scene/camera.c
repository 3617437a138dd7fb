#include "scene/fields.h"

enum { WIDEST_IMAGE = 16384, WIDEST_LENS = 10 };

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

/* From the screen, whose shorter side runs from -1 to 1 by default, to pixels; both as (x, y, 1). */
static Affine read_window(Builder *builder, const cJSON *object, double width, double height) {
    double shorter = fmin(width, height);
    double window[4] = {-width / shorter, width / shorter, -height / shorter, height / shorter};
    read_numbers(builder, object, "window", BETWEEN(-1e6, 1e6), 4, window);
    if (fmin(window[1] - window[0], window[3] - window[2]) < 1e-6)
        fault(builder, field(object, "window"),
              "\"window\" is [xmin, xmax, ymin, ymax], and each maximum must be above its minimum");
    double across = width / (window[1] - window[0]);
    double down = height / (window[3] - window[2]);
    return (Affine){{{across, 0, -across * window[0]}, {0, -down, down * window[3]}, {0, 0, 1}}};
}

static void forbid_key(Builder *builder, const cJSON *object, const char *key, const char *reason) {
    if (field(object, key))
        fault(builder, field(object, key), "\"%s\" %s", key, reason);
}

static double read_lens_radius(Builder *builder, const cJSON *lens) {
    if (field(lens, "radius")) {
        forbid_key(builder, lens, "f_number", "and \"radius\" both size the lens; give one");
        forbid_key(builder, lens, "focal_length", "goes with \"f_number\", not with \"radius\"");
        return read_number(builder, lens, "radius", BETWEEN(0, FARTHEST), 0);
    }
    require_keys(builder, lens, "lens without a \"radius\"", NAMES("focal_length", "f_number"));
    double metres = read_number(builder, lens, "focal_length", BETWEEN(0.001, 1e9), 50) / 1000;
    return metres / 2 / read_number(builder, lens, "f_number", BETWEEN(0.001, 1e6), 1);
}

/* `projection` is from the camera's own space, in which the lens is measured, and gives true depths. */
static void read_lens(Builder *builder, const cJSON *object, const Affine *projection, sheaf_camera *camera) {
    const cJSON *lens = read_object(builder, object, "lens");
    if (!lens)
        return;
    allow_keys(builder, lens, "lens", NAMES("radius", "focal_length", "f_number", "focus", "anamorphism"));
    double radius = read_lens_radius(builder, lens);
    double stretch = sqrt(read_number(builder, lens, "anamorphism", BETWEEN(0.01, 100), 1));
    if (!field(object, "to"))
        require_keys(builder, lens, "lens on a camera without \"to\"", NAMES("focus"));
    sheaf_dvec3 sight = dvec3_sub(read_vector(builder, object, "to", dvec3_all(0)), builder->scene->eye);
    double focus = read_number(builder, lens, "focus", BETWEEN(1e-12, 1e30), dvec3_length(sight));
    if (radius > WIDEST_LENS * focus)
        fault(builder, lens, "the lens's radius, %g, may be at most %d times its \"focus\", %g", radius,
              WIDEST_LENS, focus);
    sheaf_vec3 h = dvec3_narrow(affine_vector(projection, dvec3_of(radius / stretch, -radius * stretch, 0)));
    camera->aperture = (sheaf_pair){h.x, h.y};
    camera->convergence = radius > 0 ? (float)(1 / (focus * projection->row[2].z)) : 0;
}

/* These two map the camera's own space to sheaf_camera's h. Depths are true ones even if it is scaled. */
static Affine read_perspective(Builder *builder, const cJSON *object, Affine to_world, Affine window,
                               sheaf_camera *camera) {
    forbid_key(builder, object, "size", "is for an orthographic camera; this one takes \"fov\"");
    double focal = 1 / tan(read_number(builder, object, "fov", BETWEEN(0.001, 179.9), 45) * (SHEAF_PI / 360));
    double scale = 1 / dvec3_length(affine_inverse(to_world).row[2]);
    Affine projection = affine_then(affine_scaling(dvec3_scale(dvec3_of(focal, focal, 1), scale)), window);
    read_lens(builder, object, &projection, camera);
    return projection;
}

static Affine read_orthographic(Builder *builder, const cJSON *object, Affine to_world, Affine window,
                                sheaf_camera *camera) {
    forbid_key(builder, object, "fov", "is for a perspective camera; an orthographic one takes \"size\"");
    forbid_key(builder, object, "lens", "is for a perspective camera; an orthographic one has none");
    double zoom = 2 / read_number(builder, object, "size", BETWEEN(1e-12, FARTHEST), 2);
    camera->centre = (sheaf_pair){(float)window.row[0].z, (float)window.row[1].z};
    return affine_scaling(dvec3_of(zoom * window.row[0].x, zoom * window.row[1].y,
                                   dvec3_length(affine_vector(&to_world, dvec3_of(0, 0, 1)))));
}

sheaf_camera *read_camera(Builder *builder, const cJSON *object, const cJSON *film) {
    allow_keys(builder, object, "camera",
               NAMES("type", "from", "to", "up", "transform", "fov", "size", "lens", "window", "medium"));
    sheaf_camera *camera = keep(builder, g_new0(sheaf_camera, 1));
    camera->width = (uint32_t)read_number(builder, film, "width", WHOLE(1, WIDEST_IMAGE), 1280);
    camera->height = (uint32_t)read_number(builder, film, "height", WHOLE(1, WIDEST_IMAGE), 720);
    camera->orthographic = read_type(builder, object, "camera", NAMES("perspective", "orthographic"));
    Affine to_world = read_pose(builder, object);
    builder->scene->eye = to_world.shift;
    Affine window = read_window(builder, object, camera->width, camera->height);
    Affine projection = (camera->orthographic ? read_orthographic
                                              : read_perspective)(builder, object, to_world, window, camera);
    Affine to_image = affine_then(affine_inverse(to_world), projection);
    camera->to_image = affine_narrow(to_image);
    camera->from_image = affine_narrow(affine_inverse(to_image));
    camera->pixels_per_steradian = (float)fabs(affine_determinant(to_image));
    if (!isnormal(camera->pixels_per_steradian) || !isfinite(dvec3_length(to_world.shift)))
        fault(builder, object, "the camera's transform is too extreme to make a picture");
    return camera;
}
