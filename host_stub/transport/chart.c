/* Where on its shape a hit lies: its coordinates, and the direction in which they grow. */
#include "transport/worker.h"

void chart_hits(const sheaf_scene *scene, uint32_t count, sheaf_vertices *hits) {
    (void)scene;
    SHEAF_LANES(i, count) {
        hits->uv.u[i] = hits->uv.v[i] = 0;
        vec3_put(&hits->tangent, i, sheaf_frame_about(vec3_at(&hits->shading, i)).u);
    }
}
