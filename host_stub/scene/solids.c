#include "scene/solids.h"

static Solid *solid_at(const Solids *solids, size_t k) {
    return &g_array_index(solids->all, Solid, k);
}

/* Open meshes that name the same medium are the walls of one solid. Others enclose nothing. */
static GPtrArray *group_skins(const GArray *skins) {
    GPtrArray *groups = g_ptr_array_new();
    g_autoptr(GHashTable) walls = g_hash_table_new(NULL, NULL);
    for (guint k = 0; k < skins->len; k++) {
        Skin *skin = &g_array_index(skins, Skin, k);
        const bool closed = is_closed(skin->shape);
        if (!closed && (!skin->names_inside || skin->inside == skin->outside))
            continue;
        GPtrArray *group = closed ? NULL : g_hash_table_lookup(walls, skin->inside);
        if (!group)
            g_ptr_array_add(groups, group = g_ptr_array_new());
        if (!closed)
            g_hash_table_insert(walls, skin->inside, group);
        g_ptr_array_add(group, skin);
    }
    return groups;
}

static Solid solid_of(GPtrArray *skins) {
    static const sheaf_smooth_dielectric air = {1, 0};
    const Skin *first = skins->pdata[0];
    Solid solid = {.skins = skins, .medium = first->inside, .priority = first->priority};
    GPtrArray *shapes = g_ptr_array_new();
    for (guint k = 0; k < skins->len; k++) {
        const Skin *skin = skins->pdata[k];
        g_ptr_array_add(shapes, skin->shape);
        solid.glass =
            solid.glass ? solid.glass : sheaf_trait(&skin->material->object, SHEAF_TRAIT_REFRACTIVE);
        solid.fixed |= skin->names_outside;
        solid.priority = MAX(solid.priority, skin->priority);
    }
    solid.hull = hull_of(shapes);
    if (solid.hull.hollow) {
        solid.medium = first->outside;
        solid.glass = solid.glass ? &air : NULL;
        solid.fixed = true;
    }
    return solid;
}

static Box reach_of(const void *solids, size_t k) {
    return solid_at(solids, k)->hull.reach;
}

typedef struct {
    const Solids *solids;
    Box box;
    GPtrArray *found;
} Search;

static bool collect(void *data, size_t k) {
    const Search *search = data;
    if (boxes_meet(reach_of(search->solids, k), search->box))
        g_ptr_array_add(search->found, solid_at(search->solids, k));
    return false;
}

GPtrArray *solids_near(const Solids *solids, Box box) {
    Search search = {solids, box, g_ptr_array_new()};
    boxes_any(solids->index, box, collect, &search);
    return search.found;
}

static unsigned depth_of(const Solids *solids, const Solid *solid) {
    const Box own = solid->hull.surface.box;
    g_autoptr(GPtrArray) near = solids_near(solids, (Box){own.low, own.low});
    unsigned depth = 0;
    for (guint k = 0; k < near->len; k++)
        depth += near->pdata[k] != solid &&
                 boxes_meet(((const Solid *)near->pdata[k])->hull.reach, (Box){own.high, own.high});
    return depth;
}

static double bulk_of(const Solid *solid) {
    const sheaf_dvec3 size = vec3_widen(vec3_sub(solid->hull.reach.high, solid->hull.reach.low));
    return size.x * size.y * size.z;
}

static int by_rank(const void *first, const void *second) {
    const Solid *a = first, *b = second;
    const double gaps[] = {a->priority - b->priority, (double)a->depth - b->depth, !!a->glass - !!b->glass,
                           bulk_of(b) - bulk_of(a)};
    for (size_t k = 0; k < G_N_ELEMENTS(gaps); k++)
        if (gaps[k] != 0)
            return gaps[k] > 0 ? 1 : -1;
    return 0;
}

static void solid_clear(void *solid) {
    hull_clear(&((Solid *)solid)->hull);
    g_ptr_array_unref(((Solid *)solid)->skins);
}

Solids *solids_new(const GArray *skins) {
    g_autoptr(GPtrArray) groups = group_skins(skins);
    Solids *solids = g_new(Solids, 1);
    solids->all = g_array_new(false, false, sizeof(Solid));
    g_array_set_clear_func(solids->all, solid_clear);
    for (guint k = 0; k < groups->len; k++) {
        const Solid solid = solid_of(groups->pdata[k]);
        g_array_append_val(solids->all, solid);
    }
    solids->index = boxes_new(groups->len, reach_of, solids);
    for (guint k = 0; k < groups->len; k++)
        solid_at(solids, k)->depth = depth_of(solids, solid_at(solids, k));
    g_array_sort(solids->all, by_rank);
    for (guint k = 0; k < groups->len; k++)
        solid_at(solids, k)->rank = k;
    boxes_free(solids->index);
    solids->index = boxes_new(groups->len, reach_of, solids);
    return solids;
}

void solids_free(Solids *solids) {
    g_array_unref(solids->all);
    boxes_free(solids->index);
    g_free(solids);
}

void occupy(Occupants *occupants, const Solid *solid) {
    if (!occupants->filling || solid->rank > occupants->filling->rank)
        occupants->filling = solid;
    if (solid->glass && (!occupants->refracting || solid->rank > occupants->refracting->rank))
        occupants->refracting = solid;
}

typedef struct {
    const Solids *solids;
    const Solid *ignored;
    sheaf_vec3 point;
    Occupants occupants;
} Census;

static bool count_in(void *data, size_t k) {
    Census *census = data;
    Solid *solid = solid_at(census->solids, k);
    if (solid != census->ignored && hull_holds(&solid->hull, census->point))
        occupy(&census->occupants, solid);
    return false;
}

Occupants occupants_at(const Solids *solids, sheaf_vec3 point, const Solid *ignored) {
    Census census = {solids, ignored, point};
    boxes_any(solids->index, (Box){point, point}, count_in, &census);
    return census.occupants;
}
