/* Instances of a light, a material or a medium, with parameters taken from its declarations. */
#ifndef GATES_VARIANTS_H
#define GATES_VARIANTS_H

#include <sheaf/light.h>
#include <sheaf/medium.h>

#include "common.h"

enum { VARIANTS = 4 };

typedef enum { DEFAULT, MODERATE, LEAST, MOST } Setting;

/* A JSON object. `setting` says where each parameter lies; `dice` places the moderate ones. */
Text parameters_of(const sheaf_plugin *subject, Setting (*setting)(size_t param, uint32_t key), uint32_t key,
                   Dice *dice);

/* A light is tried alone, and then on the shapes: the sphere first if `round`. */
typedef enum { NO_SHAPE, ON_QUAD, ON_SPHERE } Carrier;

/* The quad spans 2 along x and 3 along y, and faces +z. The sphere's radius is 2. */
#define CARRIER_ORIGIN vec3_of(1, 2, 3)

typedef struct {
    const sheaf_plugin *plugin;
    const void *self;
    Carrier carrier;
    Dice dice;
} Instance;

bool instance_make(sheaf_trial *trial, const char *parameters, bool round, Instance *instance);

/* Examines the defaults and some moderate parameters, or only the user's. Gives the first failure, which
 * names the parameters, or else the last pass. */
typedef sheaf_verdict Inspect(sheaf_trial *trial, Instance *instance);
sheaf_verdict on_variants(sheaf_trial *trial, const sheaf_plugin *subject, Inspect *inspect);

/* Of a material, or of a medium's phase function. */
void scatter(const Instance *instance, sheaf_scatter *batch, bool draw);
uint32_t lobes_of(const Instance *instance);

/* Where walks come from: a slanted normal, and `back` at one of INCIDENCES angles on either side. */
enum { INCIDENCES = 4 };
void arrive(sheaf_scatter *batch, size_t incidence, bool from_light);

#endif
