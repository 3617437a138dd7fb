/* Between the scene and the image, for every kind of camera.
 *
 * A lens is an average of pinholes, one at each of its points, and an orthographic camera is a pinhole at
 * infinity. Each projects lines into lines. So a path draws one `lens` point, and goes on as for a pinhole.
 */
#ifndef SHEAF_CAMERA_H
#define SHEAF_CAMERA_H

#include <sheaf/host.h>
#include <sheaf/maths/sampling.h>

SHEAF_INLINE bool sheaf_has_lens(const sheaf_camera *camera) {
    return camera->aperture.x > 0;
}

/* Picks a value by the kind of camera. It is arithmetic, since a loop with a constant ?: may not vectorise.
 */
SHEAF_INLINE sheaf_vec3 sheaf_by_camera(const sheaf_camera *camera, sheaf_vec3 perspective,
                                        sheaf_vec3 orthographic) {
    return vec3_blend(perspective, 1 - (float)camera->orthographic, orthographic,
                      (float)camera->orthographic);
}

/* A uniform point of the lens, in the units of sheaf_camera's h. The centre is (0, 0). */
SHEAF_INLINE sheaf_pair sheaf_lens_point(const sheaf_camera *camera, sheaf_pair u) {
    sheaf_pair disc = sheaf_concentric(u);
    sheaf_pair lens = {camera->aperture.x * disc.x, camera->aperture.y * disc.y};
    return lens;
}

/* The same point in render space. */
SHEAF_INLINE sheaf_vec3 sheaf_eye_at(const sheaf_camera *camera, sheaf_pair lens) {
    return mat3_apply(&camera->from_image, vec3_of(lens.x, lens.y, 0));
}

/* Makes lane i the endless ray from a point of the lens through a position in the image. */
SHEAF_INLINE void sheaf_lens_ray(sheaf_rays *rays, size_t i, const sheaf_camera *camera, sheaf_pair lens,
                                 float x, float y) {
    sheaf_vec3 start = sheaf_by_camera(camera, vec3_of(lens.x, lens.y, 0),
                                       vec3_of(x - camera->centre.x, y - camera->centre.y, 0));
    sheaf_vec3 aim = sheaf_by_camera(
        camera, vec3_of(x - lens.x * camera->convergence, y - lens.y * camera->convergence, 1),
        vec3_of(0, 0, 1));
    rays->moment.wavelength[i] = rays->moment.time[i] = 0;
    vec3_put(&rays->origin, i, mat3_apply(&camera->from_image, start));
    vec3_put(&rays->direction, i, vec3_unit(mat3_apply(&camera->from_image, aim)));
    rays->length[i] = SHEAF_FAR;
    rays->medium[i] = camera->medium;
}

/* The same from the centre of the lens. */
SHEAF_INLINE void sheaf_eye_ray(sheaf_rays *rays, size_t i, const sheaf_camera *camera, float x, float y) {
    sheaf_pair centre = {0, 0};
    sheaf_lens_ray(rays, i, camera, centre, x, y);
}

/* How far ahead of the camera a point lies. */
SHEAF_INLINE float sheaf_depth(const sheaf_camera *camera, sheaf_vec3 vector) {
    return vec3_dot(camera->to_image.row[2], vector);
}

/* Homogeneous pixels: of a point, given from sheaf_eye_at, with w = 1; or of a direction, with w = 0. */
SHEAF_INLINE sheaf_vec3 sheaf_image_of(const sheaf_camera *camera, sheaf_pair lens, sheaf_vec3 vector,
                                       float w) {
    sheaf_vec3 h = mat3_apply(&camera->to_image, vector);
    float shear = h.z * camera->convergence;
    return sheaf_by_camera(camera, vec3_of(h.x + lens.x * shear, h.y + lens.y * shear, h.z),
                           vec3_of(h.x + camera->centre.x * w, h.y + camera->centre.y * w, w));
}

/* To a point that is given from sheaf_eye_at, from the start of the camera ray that meets it. */
SHEAF_INLINE sheaf_vec3 sheaf_line_of_sight(const sheaf_camera *camera, sheaf_vec3 point) {
    sheaf_vec3 ahead = mat3_apply(&camera->from_image, vec3_of(0, 0, sheaf_depth(camera, point)));
    return sheaf_by_camera(camera, point, ahead);
}

#endif
