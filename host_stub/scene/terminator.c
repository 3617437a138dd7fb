/* Diffuse light fades out before the facets under a shading normal turn away from it, so that their edges do
 * not show where the shadow begins. Other lobes and all densities stay as they are. */
#include "scene/builder.h"

/* In sways above the smooth normal's horizon: light begins at 1, is brightest at 2, and is unchanged from
 * BAND on. */
static const float BAND = 4;
static const float SURPLUS = 2 / 3.0F; /* at 2. With 2 / (BAND - 1), it puts back all that was taken. */

typedef float Row[SHEAF_BATCH];

static Ware make_sways(void *shape) {
    const sheaf_shape *mesh = shape;
    float *sways = g_new0(float, mesh->vertex_count);
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *corners = &mesh->indices[3 * triangle];
        const sheaf_vec3 plane = dvec3_narrow(dvec3_unit(area_of(mesh, triangle)));
        for (size_t k = 0; k < 3; k++) {
            float sine = vec3_length(vec3_cross(mesh->normals[corners[k]], plane));
            sways[corners[k]] = sheaf_clamp(sine, sways[corners[k]], 1 / BAND);
        }
    }
    return (Ware){sways, g_free, mesh->vertex_count * sizeof *sways};
}

const float *find_sways(Builder *builder, const sheaf_shape *mesh) {
    g_autofree char *key = g_strdup_printf("sways %p", (const void *)mesh->positions);
    return stock_obtain(&builder->scene->stock, WARE_OTHER, key, make_sways, (void *)mesh)->data;
}

/* The factor for facets, times one for a normal map that leans toward light which only grazes the surface. */
SHEAF_INLINE float factor_at(const sheaf_scatter *batch, const sheaf_vec3s *lights, size_t i) {
    sheaf_vec3 light = vec3_at(lights, i);
    float side = copysignf(1, vec3_dot(light, vec3_at(&batch->plane, i))), sway = batch->sway[i];
    float height = side * vec3_dot(light, vec3_at(&batch->smooth, i));
    float eased = sheaf_min((2 + SURPLUS) * (height - sway),
                            height + SURPLUS / (BAND - 2) * sheaf_max(BAND * sway - height, 0));
    float bump = sheaf_min(2 * height / fabsf(vec3_dot(light, vec3_at(&batch->normal, i))), 1);
    float factor = (eased == height ? 1 : eased / height) * bump * (2 - bump);
    return sheaf_min(eased, height) > 0 ? factor : 0;
}

static void find_diffuse(const sheaf_object *material, const sheaf_scatter *batch, const uint8_t *lanes,
                         sheaf_scatter *packed) {
    const Row *from = (const Row *)&batch->uv;
    for (Row *to = (Row *)&packed->uv; to < (Row *)&packed->value; to++, from++)
        for (size_t k = 0; k < SHEAF_PADDED(packed->count); k++)
            (*to)[k] = (*from)[lanes[k]];
    ((const sheaf_material *)material->plugin->table)->diffuse(material->self, packed);
}

/* Only lanes that graze the surface ask the material for their diffuse part. */
static void mend_part(const sheaf_object *material, const float *factor, bool drawn, sheaf_scatter *batch) {
    uint8_t lanes[SHEAF_BATCH] = {0};
    sheaf_scatter packed;
    packed.count = 0;
    packed.from_light = batch->from_light;
    for (size_t i = 0; i < batch->count; i++) {
        lanes[packed.count] = (uint8_t)i;
        packed.count += (factor[i] != 1) & (batch->density[i] > 0);
    }
    if (!packed.count)
        return;
    find_diffuse(material, batch, lanes, &packed);
    for (size_t k = 0; k < packed.count; k++) {
        const size_t i = lanes[k];
        sheaf_vec3 value = vec3_step(vec3_at(&batch->value, i), vec3_at(&packed.value, k),
                                     (factor[i] - 1) / (drawn ? batch->density[i] : 1));
        vec3_put(&batch->value, i,
                 vec3_of(sheaf_max(value.x, 0), sheaf_max(value.y, 0), sheaf_max(value.z, 0)));
    }
}

void soften_terminator(const sheaf_object *material, sheaf_scatter_call *call, sheaf_scatter *batch) {
    const sheaf_material *table = material->plugin->table;
    const sheaf_vec3s *lights = batch->from_light ? &batch->back : &batch->onward;
    SHEAF_ALIGNED Row factor;
    SHEAF_LANES(i, batch->count)
        factor[i] = factor_at(batch, lights, i);
    const bool matte = table->diffuse == table->evaluate && table->lobes(material->self) == SHEAF_LOBE_ROUGH;
    if (!matte && call != table->diffuse) {
        mend_part(material, factor, call == table->sample, batch);
        return;
    }
    SHEAF_LANES(i, batch->count)
        vec3_put(&batch->value, i, vec3_scale(vec3_at(&batch->value, i), factor[i]));
}
