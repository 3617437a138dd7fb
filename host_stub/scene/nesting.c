/* The media and indices on the sides of shapes, and around lights and the eye, as the solids imply them. */
#include <sheaf/paths.h>
#include <sheaf/rays.h>

#include "scene/overlap.h"
#include "scene/solids.h"

typedef struct {
    struct sheaf_overlap face;
    const Solids *solids;
    const Solid *solid;
    const Skin *skin;
} Overlap;

static int32_t index_of(const Definition *definition) {
    return definition ? definition->index : SHEAF_NONE;
}

static Definition *filling_of(Occupants occupants, Definition *otherwise) {
    return occupants.filling ? occupants.filling->medium : otherwise;
}

static Definition *form_of(const Skin *skin, Definition *material) {
    return skin->shape->sways && !material->normal_map ? material->tilted : material;
}

static const sheaf_smooth_dielectric *glass_of(const Solid *solid) {
    return solid ? solid->glass : NULL;
}

/* The occupants come without the skin's own solid. All that this may give is in use already. */
static Sides sides_of(const Solid *solid, const Skin *skin, Occupants inside, Occupants outside) {
    occupy(&inside, solid);
    const bool refracts = sheaf_trait(&skin->material->object, SHEAF_TRAIT_REFRACTIVE);
    Sides sides = {SHEAF_NONE, index_of(filling_of(inside, NULL)),
                   index_of(filling_of(outside, skin->outside))};
    if (!refracts || inside.refracting != outside.refracting)
        sides.material =
            form_of(skin, known_immersion(skin->material, refracts ? glass_of(outside.refracting) : NULL))
                ->index;
    return sides;
}

static Sides sides_at(const struct sheaf_overlap *face, sheaf_vec3 inside, sheaf_vec3 outside) {
    const Overlap *overlap = (const Overlap *)face;
    return sides_of(overlap->solid, overlap->skin, occupants_at(overlap->solids, inside, overlap->solid),
                    occupants_at(overlap->solids, outside, overlap->solid));
}

/* Puts to use what a skin needs where `other` lies around it. */
static void provide(Builder *builder, const Skin *skin, const Solid *other) {
    if (!other)
        return;
    catalogue_use(&builder->media, other->medium);
    if (!sheaf_trait(&skin->material->object, SHEAF_TRAIT_REFRACTIVE))
        return;
    Definition *material = immersed_form(builder, skin->material, other->glass);
    catalogue_use(&builder->materials, skin->shape->sways ? tilted_form(builder, material) : material);
    skin->shape->disperses |= other->glass && other->glass->cauchy != 0;
}

static void set_media(sheaf_shape *shape, Sides sides) {
    shape->inside = sides.inside == sides.outside ? SHEAF_NONE : sides.inside;
    shape->outside = sides.inside == sides.outside ? SHEAF_NONE : sides.outside;
}

/* A sphere may rest against a wall and still be all on one side of it, but a flat face would lie in it. */
static float margin_of(const Hull *hull) {
    const sheaf_shape bounds = {.centre = hull->surface.centre, .radius = hull->surface.radius};
    return (hull->facet_count ? 2.0F : -2.0F) * sheaf_clearance(&bounds);
}

/* Keeps those of the solids that some part of this one's surface may lie in. Returns whether any holds only a
 * part. */
static bool sift(Solid *solid, GPtrArray *near) {
    const float margin = margin_of(&solid->hull);
    bool crossed = false;
    for (guint k = near->len; k-- > 0;) {
        Hull *other = &((Solid *)near->pdata[k])->hull;
        const bool crosses = other != &solid->hull && hull_touches(other, solid->hull.surface, margin);
        Region whole = other->surface;
        whole.box = other->reach;
        if (other == &solid->hull ||
            (crosses ? !other->open && !hull_touches(&solid->hull, whole, margin_of(other))
                     : !hull_holds(other, solid->hull.surface.centre)))
            g_ptr_array_remove_index_fast(near, k);
        else
            crossed |= crosses;
    }
    return crossed;
}

static void nest_skin(Builder *builder, const Solid *solid, const Skin *skin, const GPtrArray *around,
                      bool crossed) {
    Occupants occupants = {0};
    for (guint k = 0; k < around->len; k++) {
        occupy(&occupants, around->pdata[k]);
        provide(builder, skin, around->pdata[k]);
    }
    provide(builder, skin, &(Solid){.medium = skin->inside});
    provide(builder, skin, &(Solid){.medium = skin->outside});
    const Sides sides = sides_of(solid, skin, occupants, occupants);
    if (!crossed && sides.material != SHEAF_NONE) {
        skin->shape->material = sides.material;
        set_media(skin->shape, sides);
        return;
    }
    const Overlap overlap = {{sides_at}, builder->scene->solids, solid, skin};
    skin->shape->overlap = keep(builder, g_memdup2(&overlap, sizeof overlap));
}

static void nest_solid(Builder *builder, Solid *solid) {
    const sheaf_vec3 slack = vec3_all(4 * fabsf(margin_of(&solid->hull)));
    const Box box = {vec3_sub(solid->hull.surface.box.low, slack),
                     vec3_add(solid->hull.surface.box.high, slack)};
    g_autoptr(GPtrArray) near = solids_near(builder->scene->solids, box);
    g_autoptr(GPtrArray) around = g_ptr_array_copy(near, NULL, NULL);
    const bool crossed = sift(solid, around);
    for (guint k = 0; around->len && k < solid->skins->len; k++)
        nest_skin(builder, solid, solid->skins->pdata[k], around, crossed);
    /* A hit is settled by all solids at its point, be they only tangent. */
    const Skin *first = solid->skins->pdata[0];
    for (guint k = 0; first->shape->overlap && k < near->len; k++) {
        Solid *other = near->pdata[k];
        for (guint n = 0; other != solid && n < solid->skins->len; n++)
            provide(builder, solid->skins->pdata[n], other);
        if (other != solid)
            hull_prepare(&other->hull);
    }
}

static bool parts_media(const Solid *solid) {
    const sheaf_shape *shape = solid->hull.shapes->pdata[0];
    return shape->inside != shape->outside || shape->overlap;
}

static bool straddles(const Builder *builder, const sheaf_source *light) {
    const sheaf_shape *own = light->shape == SHEAF_NONE ? NULL : builder->shapes->pdata[light->shape];
    const sheaf_vec3 centre = vec3_blend(light->low, 0.5F, light->high, 0.5F);
    const sheaf_shape bounds =
        own ? *own : (sheaf_shape){.centre = centre, .radius = vec3_length(vec3_sub(light->high, centre))};
    if (bounds.overlap || bounds.inside != bounds.outside)
        return bounds.overlap;
    const Region region = {{light->low, light->high}, bounds.centre, bounds.radius};
    g_autoptr(GPtrArray) near = solids_near(builder->scene->solids, region.box);
    bool crossed = false;
    for (guint k = 0; k < near->len && !crossed; k++) {
        Solid *solid = near->pdata[k];
        crossed = parts_media(solid) && hull_touches(&solid->hull, region, -4 * sheaf_clearance(&bounds));
    }
    return crossed;
}

Definition *medium_at(const Builder *builder, sheaf_vec3 point) {
    return filling_of(occupants_at(builder->scene->solids, point, NULL), builder->default_medium);
}

void nest(Builder *builder) {
    const Solids *solids = builder->scene->solids = solids_new(builder->scene->skins);
    for (guint k = 0; k < solids->all->len && !builder->error; k++)
        if (!g_array_index(solids->all, Solid, k).fixed)
            nest_solid(builder, &g_array_index(solids->all, Solid, k));
    for (guint k = 0; k < builder->lights->len; k++) {
        sheaf_source *light = &g_array_index(builder->lights, sheaf_source, k);
        if (sheaf_is_distant(light->event) || light->flame)
            continue;
        light->straddles |= straddles(builder, light);
        const Solid *around =
            occupants_at(solids, vec3_blend(light->low, 0.5F, light->high, 0.5F), NULL).filling;
        if (around && !around->fixed && light->medium == index_of(builder->default_medium))
            light->medium = catalogue_use(&builder->media, around->medium);
    }
}
