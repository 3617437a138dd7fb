/* Ray queries through Embree 3 or 4, in packets as wide as the instruction set. */
#include "transport/index.h"
#include "transport/rows.h"

#if SHEAF_WIDTH == 16
#define PACKET(name) name##16
#elif SHEAF_WIDTH == 8
#define PACKET(name) name##8
#else
#define PACKET(name) name##4
#endif

typedef struct PACKET(RTCRayHit) HitPacket;

/* The nearest triangle so far, by the id of each ray in this thread's packet. */
static _Thread_local struct {
    float distance;
    uint64_t triangle;
} leaders[SHEAF_WIDTH];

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

static const sheaf_shape *sphere_of(const Index *index, unsigned primitive) {
    return index->shapes[index->spheres[primitive]];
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

void break_ties(const struct RTCFilterFunctionNArguments *query) {
    const size_t n = query->N;
    const unsigned *hit = (const unsigned *)query->hit;
    const unsigned *geometries = hit + offsetof(struct RTCHit, geomID) / sizeof *hit * n;
    const unsigned *primitives = hit + offsetof(struct RTCHit, primID) / sizeof *hit * n;
    for (size_t k = 0; k < n; k++) {
        if (!query->valid[k])
            continue;
        const unsigned id = FIELD(unsigned, query->ray, n, ray.id)[k];
        const float distance = FIELD(float, query->ray, n, ray.tfar)[k];
        const uint64_t triangle = (uint64_t)geometries[k] << 32U | primitives[k];
        if (distance == leaders[id].distance && triangle > leaders[id].triangle) {
            query->valid[k] = 0;
            continue;
        }
        leaders[id].distance = distance;
        leaders[id].triangle = triangle;
    }
}

RTCGeometry spheres_new(Index *index) {
    RTCGeometry geometry = rtcNewGeometry(index->device, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(geometry, index->sphere_count);
    rtcSetGeometryUserData(geometry, index);
    rtcSetGeometryBoundsFunction(geometry, sphere_bounds, NULL);
    rtcSetGeometryIntersectFunction(geometry, sphere_nearest);
    rtcSetGeometryOccludedFunction(geometry, sphere_blocks);
    return geometry;
}

static void query_packet(const Index *index, const sheaf_rays *rays, const uint8_t *lanes, size_t count,
                         bool any, Nearest *nearest) {
    HitPacket packet = {0};
    SHEAF_ALIGNED int32_t valid[SHEAF_WIDTH] = {0};
    for (size_t k = 0; k < count; k++) {
        size_t i = lanes[k];
        valid[k] = -1;
        packet.ray.org_x[k] = rays->origin.x[i];
        packet.ray.org_y[k] = rays->origin.y[i];
        packet.ray.org_z[k] = rays->origin.z[i];
        packet.ray.dir_x[k] = rays->direction.x[i];
        packet.ray.dir_y[k] = rays->direction.y[i];
        packet.ray.dir_z[k] = rays->direction.z[i];
        packet.ray.tfar[k] = nearest->distance[i];
        packet.ray.mask[k] = ~0U;
        packet.ray.id[k] = (unsigned)k;
        leaders[k].distance = -1;
        packet.hit.geomID[k] = RTC_INVALID_GEOMETRY_ID;
    }
    if (any)
        QUERY(rtcOccluded, valid, index->scene, &packet.ray);
    else
        QUERY(rtcIntersect, valid, index->scene, &packet);
    for (size_t k = 0; k < count; k++) {
        uint32_t geometry = packet.hit.geomID[k];
        nearest->distance[lanes[k]] = packet.ray.tfar[k];
        if (geometry == RTC_INVALID_GEOMETRY_ID)
            continue;
        nearest->triangle[lanes[k]] = packet.hit.primID[k];
        nearest->shape[lanes[k]] =
            (int32_t)(geometry == index->shape_count ? index->spheres[packet.hit.primID[k]] : geometry);
    }
}

double index_query(const Index *index, const sheaf_rays *rays, bool any, Nearest *nearest) {
    const struct RTCBounds box = index->box;
    const Lanes candidates = rays_within(vec3_of(box.lower_x, box.lower_y, box.lower_z),
                                         vec3_of(box.upper_x, box.upper_y, box.upper_z), rays, nearest);
    uint8_t lanes[SHEAF_BATCH];
    size_t count = 0;
    EACH_LANE(i, candidates)
        lanes[count++] = (uint8_t)i;
    for (size_t first = 0; first < count; first += SHEAF_WIDTH)
        query_packet(index, rays, &lanes[first], MIN(SHEAF_WIDTH, count - first), any, nearest);
    return 2.0 * rays->count + index->ray_work * (double)count;
}
