#include "check/trial.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "base/output.h"
#include "check/rig.h"
#include "plan/pattern.h"

enum { MOST_CASES = 1000, MOST_THREADS = 1024 };

typedef struct {
    sheaf_trial lent; /* first, so that the gate's pointer leads back here */
    const Terms *terms;
    const Test *test;
    GError *error;
    GPtrArray *rigs, *blocks; /* that the gate has been given */
    Rig *rendered;            /* last */
    Image *image;
    sheaf_picture picture;
} Trial;

/* Forgets the last error, at the start of a service. */
static Trial *begin(sheaf_trial *lent) {
    Trial *trial = (Trial *)lent;
    g_clear_error(&trial->error);
    lent->error = "";
    return trial;
}

static void *failure(Trial *trial) {
    trial->lent.error = trial->error->message;
    return NULL;
}

static void *keep_block(Trial *trial, void *block) {
    g_ptr_array_add(trial->blocks, block);
    return block;
}

static const sheaf_plugin *find(sheaf_trial *lent, const char *name) {
    Trial *trial = begin(lent);
    const Registered *found = registry_find(trial->terms->registry, 0, name, &trial->error);
    return found ? found->plugin : failure(trial);
}

static const sheaf_object *make(sheaf_trial *lent, const char *parameters, const char *shape) {
    Trial *trial = begin(lent);
    const sheaf_plugin *subject = trial->test->subject;
    Rig *rig = rig_around(trial->terms, subject, parameters, shape, &trial->error);
    if (!rig)
        return failure(trial);
    g_ptr_array_add(trial->rigs, rig);
    const sheaf_object *instance = rig_instance(rig, subject);
    if (!instance)
        refuse(&trial->error, "only a light, a material or a medium can be made alone");
    return instance ? instance : failure(trial);
}

static const sheaf_picture *show(Trial *trial, Image *image) {
    if (!image)
        return failure(trial);
    trial->image = image;
    trial->picture =
        (sheaf_picture){sizeof(sheaf_picture), image->width, image->height, (const sheaf_vec3 *)image->pixels,
                        image_attribute(image, "sheaf:dropped")};
    return &trial->picture;
}

static const sheaf_picture *render(sheaf_trial *lent, const sheaf_order *given) {
    Trial *trial = begin(lent);
    sheaf_order order = {0};
    memcpy(&order, given, MIN(given->size, sizeof order));
    g_clear_pointer(&trial->image, image_free);
    if (!given->size) {
        refuse(&trial->error, "the gate's sheaf_order has the size 0; set it to sizeof(sheaf_order)");
        return failure(trial);
    }
    if (!order.again || !trial->rendered) {
        g_clear_pointer(&trial->rendered, rig_free);
        trial->rendered = rig_new(trial->terms, trial->test->subject, &order, &trial->error);
    }
    if (!trial->rendered)
        return failure(trial);
    const unsigned threads = CLAMP(order.threads, 1, MOST_THREADS);
    return show(trial, rig_render(trial->rendered, order.seed, threads, &trial->error));
}

static const sheaf_picture *open_image(sheaf_trial *lent, const char *path) {
    Trial *trial = begin(lent);
    g_clear_pointer(&trial->image, image_free);
    return show(trial, image_read(path, &trial->error));
}

static int32_t matches(sheaf_trial *lent, const char *text, const char *path) {
    Trial *trial = begin(lent);
    Pattern pattern;
    if (pattern_compile(text, &pattern, &trial->error))
        return path[strspn(path, EVENT_LETTERS)] == 0 && pattern_matches(&pattern, path);
    failure(trial);
    return -1;
}

static char *path_of(Trial *trial, const char *name) {
    g_autofree char *file = g_strjoin(".", trial->test->subject->name, trial->test->name, name, NULL);
    return keep_block(trial, g_build_filename(trial->terms->folder, g_strdelimit(file, "/:", '-'), NULL));
}

static const char *save(sheaf_trial *lent, const char *name, const void *bytes, size_t size) {
    Trial *trial = begin(lent);
    const char *path = path_of(trial, name);
    g_autoptr(GBytes) content = g_bytes_new_static(bytes, size);
    bool ready =
        g_mkdir_with_parents(trial->terms->folder, 0777) == 0 ||
        refuse(&trial->error, "cannot make the folder %s: %s", trial->terms->folder, g_strerror(errno));
    return ready && output_write(path, content, &trial->error) ? path : failure(trial);
}

static const void *load(sheaf_trial *lent, const char *name, size_t *size) {
    Trial *trial = begin(lent);
    char *bytes = NULL;
    return g_file_get_contents(path_of(trial, name), &bytes, size, &trial->error) ? keep_block(trial, bytes)
                                                                                  : failure(trial);
}

/* An instance of the gate, in a scene that is there only to own it. */
static Rig *open_gate(const Terms *terms, const sheaf_plugin *gate, sheaf_object *instance, GError **error) {
    g_autoptr(Rig) rig = rig_around(&(Terms){terms->registry}, gate, NULL, NULL, error);
    return rig && scene_instantiate(rig->scene, gate, instance, error) ? g_steal_pointer(&rig) : NULL;
}

uint32_t trial_cases(const Terms *terms, const sheaf_plugin *gate, const sheaf_plugin *subject) {
    const sheaf_gate *table = gate->table;
    sheaf_object instance;
    g_autoptr(Rig) rig = open_gate(terms, gate, &instance, NULL);
    if (!rig)
        return 1; /* which will say why */
    if ((table->only_scenes && !terms->scene) || !table->applies(instance.self, subject))
        return 0;
    uint32_t cases = table->cases ? table->cases(instance.self, subject) : 1;
    return MIN(cases, MOST_CASES);
}

bool trial_hold(const Terms *terms, const Test *test, Hearing *hearing, void *data, GError **error) {
    sheaf_object instance;
    g_autoptr(Rig) rig = open_gate(terms, test->gate, &instance, error);
    if (!rig)
        return false;
    g_autoptr(GPtrArray) rigs = g_ptr_array_new_with_free_func((GDestroyNotify)rig_free);
    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func(g_free);
    char *text = terms->scene ? cJSON_PrintUnformatted(terms->scene->root) : NULL;
    sheaf_trial lent = {
        .size = sizeof lent,
        .index = test->index,
        .seed = terms->seed,
        .on_scene = terms->scene != NULL,
        .tuned = terms->parameters && terms->parameters->child,
        .store = terms->store,
        .significance = terms->significance,
        .p = NAN,
        .error = "",
        .find = find,
        .make = make,
        .render = render,
        .matches = matches,
        .save = save,
        .load = load,
        .effort = terms->effort,
        .scene_file = terms->scene ? terms->scene->file : NULL,
        .scene_text = text,
        .signature = terms->signature,
        .folder = terms->folder,
        .open = open_image,
    };
    Trial trial = {lent, terms, test, NULL, rigs, blocks};
    hearing(instance.self, &trial.lent, data);
    g_clear_pointer(&trial.rendered, rig_free);
    g_clear_pointer(&trial.image, image_free);
    g_clear_error(&trial.error);
    cJSON_free(text);
    return true;
}

static void hear_verdict(const void *self, sheaf_trial *lent, void *data) {
    Test *test = data;
    sheaf_verdict verdict = ((const sheaf_gate *)test->gate->table)->run(self, test->subject, lent);
    if (verdict.outcome >= SHEAF_PASS && verdict.outcome <= SHEAF_WARN)
        test_conclude(test, verdict.outcome, "%.*s", (int)sizeof verdict.cause, verdict.cause);
    else
        test_conclude(test, OUTCOME_CRASH, "the gate gave the unknown outcome %u", verdict.outcome);
    test->p = lent->p;
}

void trial_run(const Terms *terms, Test *test) {
    g_autoptr(GError) error = NULL;
    if (!trial_hold(terms, test, hear_verdict, test, &error))
        test_conclude(test, OUTCOME_CRASH, "%s", error->message);
}
