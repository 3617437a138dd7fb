/* Ray queries through Embree 3 or 4, in packets as wide as the instruction set. */
#if EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "transport/worker.h"

#if SHEAF_WIDTH == 16
#define PACKET(name) name##16
#elif SHEAF_WIDTH == 8
#define PACKET(name) name##8
#else
#define PACKET(name) name##4
#endif

typedef struct PACKET(RTCRay) RayPacket;
typedef struct PACKET(RTCRayHit) HitPacket;

struct Accelerator {
    RTCDevice device;
    RTCScene scene;
    const sheaf_shape *const *shapes;
    uint32_t *spheres;        /* their shapes' indices. All are one geometry, */
    uint32_t sphere_geometry; /* with this id; a mesh's id is its shape's index. */
};

#if EMBREE_MAJOR >= 4
#define QUERY(call, valid, scene, packet) PACKET(call)(valid, scene, packet, NULL)
#else
#define QUERY(call, valid, scene, packet)             \
    do {                                              \
        struct RTCIntersectContext context;           \
        rtcInitIntersectContext(&context);            \
        PACKET(call)(valid, scene, &context, packet); \
    } while (0)
#endif

/* The first positive distance at which a ray meets a sphere, or infinity. Measuring from the point of
 * closest approach keeps small, distant spheres precise. */
SHEAF_INLINE float sphere_distance(const sheaf_shape *sphere, sheaf_vec3 origin, sheaf_vec3 direction) {
    sheaf_vec3 from = mat3_apply(&sphere->to_unit, vec3_sub(origin, sphere->centre));
    sheaf_vec3 along = mat3_apply(&sphere->to_unit, direction);
    float scale = 1 / vec3_dot(along, along);
    float closest = -vec3_dot(from, along) * scale;
    sheaf_vec3 miss = vec3_step(from, along, closest);
    float room = 1 - vec3_dot(miss, miss);
    float half_chord = sheaf_root(room * scale);
    float distance = closest > half_chord ? closest - half_chord : closest + half_chord;
    return (room > 0) & (distance > 0) ? distance : INFINITY;
}

static const sheaf_shape *sphere_of(const Accelerator *accelerator, unsigned primitive) {
    return accelerator->shapes[accelerator->spheres[primitive]];
}

static void sphere_bounds(const struct RTCBoundsFunctionArguments *query) {
    const sheaf_shape *sphere = sphere_of(query->geometryUserPtr, query->primID);
    sheaf_vec3 reach = vec3_all(sphere->radius + sheaf_clearance(sphere));
    sheaf_vec3 low = vec3_sub(sphere->centre, reach);
    sheaf_vec3 high = vec3_add(sphere->centre, reach);
    *query->bounds_o = (struct RTCBounds){low.x, low.y, low.z, 0, high.x, high.y, high.z, 0};
}

/* A packet of n rays has the fields of a single ray, each as a row of n. */
#define FIELD(type, packet, n, field) \
    ((type *)(packet) + offsetof(struct RTCRayHit, field) / sizeof(type) * (n))

SHEAF_INLINE void meet_sphere(const sheaf_shape *shape, void *packet, size_t n, const int *valid,
                              unsigned geometry, unsigned primitive, bool nearest) {
    const sheaf_shape sphere = *shape;
    const float *origin = FIELD(float, packet, n, ray.org_x);
    const float *direction = FIELD(float, packet, n, ray.dir_x);
    float *length = FIELD(float, packet, n, ray.tfar);
    SHEAF_INDEPENDENT for (size_t i = 0; i < n; i++) {
        float distance = sphere_distance(&sphere, vec3_of(origin[i], origin[n + i], origin[2 * n + i]),
                                         vec3_of(direction[i], direction[n + i], direction[2 * n + i]));
        bool hit = (valid[i] != 0) & (distance < length[i]);
        length[i] = hit ? (nearest ? distance : -INFINITY) : length[i];
        if (nearest) {
            unsigned *geometries = FIELD(unsigned, packet, n, hit.geomID);
            unsigned *primitives = FIELD(unsigned, packet, n, hit.primID);
            geometries[i] = hit ? geometry : geometries[i];
            primitives[i] = hit ? primitive : primitives[i];
        }
    }
}

static void sphere_nearest(const struct RTCIntersectFunctionNArguments *query) {
    meet_sphere(sphere_of(query->geometryUserPtr, query->primID), query->rayhit, query->N, query->valid,
                query->geomID, query->primID, true);
}

static void sphere_blocks(const struct RTCOccludedFunctionNArguments *query) {
    meet_sphere(sphere_of(query->geometryUserPtr, query->primID), query->ray, query->N, query->valid, 0, 0,
                false);
}

static void attach(Accelerator *accelerator, RTCGeometry geometry, unsigned id) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(accelerator->scene, geometry, id);
    rtcReleaseGeometry(geometry);
}

static void add_mesh(Accelerator *accelerator, const sheaf_shape *mesh, unsigned id) {
    RTCGeometry geometry = rtcNewGeometry(accelerator->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, mesh->positions, 0,
                               sizeof *mesh->positions, mesh->vertex_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh->indices, 0,
                               3 * sizeof *mesh->indices, mesh->triangle_count);
    attach(accelerator, geometry, id);
}

static void add_spheres(Accelerator *accelerator, unsigned count) {
    RTCGeometry geometry = rtcNewGeometry(accelerator->device, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(geometry, count);
    rtcSetGeometryUserData(geometry, accelerator);
    rtcSetGeometryBoundsFunction(geometry, sphere_bounds, NULL);
    rtcSetGeometryIntersectFunction(geometry, sphere_nearest);
    rtcSetGeometryOccludedFunction(geometry, sphere_blocks);
    attach(accelerator, geometry, accelerator->sphere_geometry);
}

Accelerator *accelerator_new(const sheaf_scene *scene, unsigned threads, GError **error) {
    g_autofree char *options = g_strdup_printf("threads=%u", MIN(threads, g_get_num_processors()));
    RTCDevice device = rtcNewDevice(options);
    if (!device) {
        g_set_error(error, G_FILE_ERROR, 0, "Embree does not start (error %d)", rtcGetDeviceError(NULL));
        return NULL;
    }
    Accelerator *accelerator = g_new(Accelerator, 1);
    *accelerator = (Accelerator){device, rtcNewScene(device), scene->shapes,
                                 g_new(uint32_t, scene->shape_count), scene->shape_count};
    rtcSetSceneFlags(accelerator->scene, RTC_SCENE_FLAG_ROBUST); /* no light slips between triangles */
    unsigned spheres = 0;
    for (uint32_t k = 0; k < scene->shape_count; k++) {
        if (scene->shapes[k]->kind == SHEAF_SPHERE)
            accelerator->spheres[spheres++] = k;
        else
            add_mesh(accelerator, scene->shapes[k], k);
    }
    if (spheres)
        add_spheres(accelerator, spheres);
    rtcCommitScene(accelerator->scene);
    enum RTCError status = rtcGetDeviceError(device);
    if (status == RTC_ERROR_NONE)
        return accelerator;
    g_set_error(error, G_FILE_ERROR, 0, "Embree cannot index the scene (error %d)", status);
    accelerator_free(accelerator);
    return NULL;
}

void accelerator_free(Accelerator *accelerator) {
    rtcReleaseScene(accelerator->scene);
    rtcReleaseDevice(accelerator->device);
    g_free(accelerator->spheres);
    g_free(accelerator);
}

/* Returns whether any lane is a ray. Embree must never see one that is not finite. */
static bool pack(const sheaf_rays *rays, size_t first, RayPacket *packet, int32_t *valid) {
    int32_t any = 0;
    int32_t left = (int32_t)(rays->count - first);
    SHEAF_LANES(k, SHEAF_WIDTH) {
        size_t i = first + k;
        sheaf_vec3 origin = vec3_at(&rays->origin, i);
        sheaf_vec3 direction = vec3_at(&rays->direction, i);
        packet->org_x[k] = origin.x;
        packet->org_y[k] = origin.y;
        packet->org_z[k] = origin.z;
        packet->dir_x[k] = direction.x;
        packet->dir_y[k] = direction.y;
        packet->dir_z[k] = direction.z;
        packet->tnear[k] = 0;
        packet->tfar[k] = rays->length[i];
        packet->time[k] = 0;
        packet->mask[k] = ~0U;
        packet->flags[k] = 0;
        bool sound = vec3_sum(vec3_abs(origin)) + vec3_sum(vec3_abs(direction)) < SHEAF_FAR;
        valid[k] = -(int32_t)(((int32_t)k < left) & (rays->length[i] > 0) & sound);
        any |= valid[k];
    }
    return any;
}

void find_nearest(const Accelerator *accelerator, const sheaf_rays *rays, sheaf_vertices *hits,
                  Facets *facets) {
    for (size_t first = 0; first < rays->count; first += SHEAF_WIDTH) {
        HitPacket packet;
        SHEAF_ALIGNED int32_t valid[SHEAF_WIDTH];
        memset(packet.hit.geomID, 0xff, sizeof packet.hit.geomID);
        if (pack(rays, first, &packet.ray, valid))
            QUERY(rtcIntersect, valid, accelerator->scene, &packet);
        memcpy(&hits->distance[first], packet.ray.tfar, sizeof packet.ray.tfar);
        memcpy(&hits->shape[first], packet.hit.geomID, sizeof packet.hit.geomID);
        memcpy(&facets->triangle[first], packet.hit.primID, sizeof packet.hit.primID);
        memcpy(&facets->u[first], packet.hit.u, sizeof packet.hit.u);
        memcpy(&facets->v[first], packet.hit.v, sizeof packet.hit.v);
    }
    for (size_t i = 0; i < rays->count; i++)
        if (hits->shape[i] == (int32_t)accelerator->sphere_geometry)
            hits->shape[i] = (int32_t)accelerator->spheres[facets->triangle[i]];
}

void find_blocked(const Accelerator *accelerator, const sheaf_rays *rays, bool *blocked) {
    for (size_t first = 0; first < rays->count; first += SHEAF_WIDTH) {
        RayPacket packet;
        SHEAF_ALIGNED int32_t valid[SHEAF_WIDTH];
        if (pack(rays, first, &packet, valid))
            QUERY(rtcOccluded, valid, accelerator->scene, &packet);
        for (size_t k = 0; k < SHEAF_WIDTH; k++)
            blocked[first + k] = packet.tfar[k] < 0;
    }
}
