/* interface: no surface at all, only the border of a medium. Every ray goes straight on, shadow rays too,
 * and the crossing is no scattering event.
 *     {"type": "sphere", "material": {"type": "interface"}, "inside": "fog"} */
#include <sheaf/material.h>

static uint32_t lobes(const void *self) {
    (void)self;
    return SHEAF_LOBE_PASS;
}

static void sample(const void *self, sheaf_scatter *batch) {
    (void)self;
    SHEAF_LANES(i, batch->count) {
        vec3_put(&batch->onward, i, vec3_neg(vec3_at(&batch->back, i)));
        sheaf_scattered_put(batch, i, (sheaf_scattered){.value = vec3_all(1)});
        batch->lobe[i] = SHEAF_LOBE_PASS;
    }
}

static const sheaf_plugin interface = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_MATERIAL,
    .name = "interface",
    .help = "the invisible border of a medium",
    .table = &(const sheaf_material){sizeof(sheaf_material), lobes, sheaf_evaluate_nothing, sample},
};

SHEAF_PLUGINS(&interface);
