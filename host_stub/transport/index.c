/* Makes Embree's trees, and carries them from one frame to the next. */
#include "transport/index.h"
#include "base/cores.h"

/* Typical of the tree. What Embree really takes depends on its threads. */
enum { PRIMITIVE_BYTES = 72 };

static void attach(Index *index, RTCGeometry geometry, unsigned id) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(index->scene, geometry, id);
    rtcReleaseGeometry(geometry);
}

static void set_vertices(RTCGeometry geometry, const sheaf_shape *mesh) {
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, mesh->positions, 0,
                               sizeof *mesh->positions, mesh->vertex_count);
}

static void add_mesh(Index *index, const sheaf_shape *mesh, unsigned id) {
    RTCGeometry geometry = rtcNewGeometry(index->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    if (index->pliable) {
        rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_REFIT);
        rtcSetGeometryIntersectFilterFunction(geometry, break_ties);
    }
    set_vertices(geometry, mesh);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh->indices, 0,
                               3 * sizeof *mesh->indices, mesh->triangle_count);
    attach(index, geometry, id);
}

static void refit_mesh(Index *index, const sheaf_shape *mesh, unsigned id) {
    RTCGeometry geometry = rtcGetGeometry(index->scene, id);
    set_vertices(geometry, mesh);
    rtcUpdateGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0);
    rtcCommitGeometry(geometry);
}

static const sheaf_shape *mesh_at(const sheaf_shape *const *shapes, uint32_t count, uint32_t k) {
    return k < count && shapes[k] && shapes[k]->kind == SHEAF_MESH ? shapes[k] : NULL;
}

/* Frames share the arrays of a mesh that has not changed, and the indices of one that has only shifted. */
bool is_unmoved(const sheaf_shape *old, const sheaf_shape *new) {
    if (!old || !new)
        return old == new;
    return old->positions == new->positions &&
           old->radius == new->radius &&vec3_is_zero(vec3_sub(old->centre, new->centre));
}

static bool fits(const Index *index, const sheaf_shape *const *shapes, uint32_t count) {
    bool same = count == index->shape_count;
    for (uint32_t k = 0; same && k < count; k++)
        same = is_unmoved(index->shapes[k], shapes[k]);
    return same;
}

static void change_meshes(Index *index, const sheaf_shape *const *shapes, uint32_t count,
                          Handover *handover) {
    for (uint32_t k = 0; k < MAX(count, index->shape_count); k++) {
        const sheaf_shape *old = mesh_at(index->shapes, index->shape_count, k);
        const sheaf_shape *new = mesh_at(shapes, count, k);
        if (is_unmoved(old, new))
            continue;
        if (old && new && old->indices == new->indices) {
            refit_mesh(index, new, k);
            handover->refitted += new->triangle_count;
            continue;
        }
        if (old)
            rtcDetachGeometry(index->scene, k);
        if (new)
            add_mesh(index, new, k);
        handover->indexed += new ? new->triangle_count : 0;
    }
}

/* Takes over the list. */
static void adopt(Index *index, const sheaf_shape **shapes, uint32_t count) {
    g_free(index->shapes);
    index->shapes = shapes;
    index->shape_count = count;
    index->spheres = g_renew(uint32_t, index->spheres, count);
    index->sphere_count = 0;
    double primitives = 1;
    for (uint32_t k = 0; k < count; k++) {
        primitives += shapes[k] ? MAX(shapes[k]->triangle_count, 1) : 0;
        if (shapes[k] && shapes[k]->kind == SHEAF_SPHERE)
            index->spheres[index->sphere_count++] = k;
    }
    index->bytes = (size_t)primitives * PRIMITIVE_BYTES;
    index->ray_work = 20 + 10 * log2(primitives);
}

static bool change(Index *index, const sheaf_shape **shapes, uint32_t count, Handover *handover,
                   GError **error) {
    if (index->sphere_count)
        rtcDetachGeometry(index->scene, index->shape_count);
    change_meshes(index, shapes, count, handover);
    adopt(index, shapes, count);
    if (index->sphere_count)
        attach(index, spheres_new(index), count);
    rtcCommitScene(index->scene);
    rtcGetSceneBounds(index->scene, &index->box);
    enum RTCError status = rtcGetDeviceError(index->device);
    if (status != RTC_ERROR_NONE)
        g_set_error(error, G_FILE_ERROR, 0, "Embree cannot index the scene (error %d)", status);
    return status == RTC_ERROR_NONE;
}

RTCDevice embree_start(unsigned threads, GError **error) {
    g_autofree char *options =
        g_strdup_printf("threads=%u", threads ? MIN(threads, usable_cores()) : usable_cores());
    RTCDevice device = rtcNewDevice(options);
    if (!device)
        g_set_error(error, G_FILE_ERROR, 0, "Embree does not start (error %d)", rtcGetDeviceError(NULL));
    return device;
}

static Index *index_new(bool pliable, unsigned threads, GError **error) {
    RTCDevice device = embree_start(threads, error);
    if (!device)
        return NULL;
    Index *index = g_new(Index, 1);
    *index = (Index){device, rtcNewScene(device), pliable};
    /* Robust, so that no light slips between triangles. */
    rtcSetSceneFlags(index->scene, RTC_SCENE_FLAG_ROBUST | (pliable ? RTC_SCENE_FLAG_DYNAMIC : 0));
    if (pliable)
        rtcSetSceneBuildQuality(index->scene, RTC_BUILD_QUALITY_LOW); /* of the tree over the meshes' trees */
    return index;
}

bool index_make(Index **index, const sheaf_scene *scene, const bool *chosen, Handover *handover,
                GError **error) {
    const sheaf_shape **shapes = g_new(const sheaf_shape *, scene->shape_count);
    for (uint32_t k = 0; k < scene->shape_count; k++)
        shapes[k] = chosen[k] ? scene->shapes[k] : NULL;
    if (*index && fits(*index, shapes, scene->shape_count)) {
        adopt(*index, shapes, scene->shape_count);
        return true;
    }
    if (!*index || !(*index)->pliable) {
        bool pliable = handover->moves || *index;
        g_clear_pointer(index, index_free);
        *index = index_new(pliable, handover->threads, error);
    }
    if (*index)
        return change(*index, shapes, scene->shape_count, handover, error);
    g_free(shapes);
    return false;
}

size_t index_bytes(const Index *index) {
    return index->bytes;
}

void index_free(Index *index) {
    rtcReleaseScene(index->scene);
    rtcReleaseDevice(index->device);
    g_free(index->shapes);
    g_free(index->spheres);
    g_free(index);
}
