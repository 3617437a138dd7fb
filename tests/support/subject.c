#include "support/subject.h"

#include "base/message.h"
#include "formats/read.h"
#include "support/check.h"

Subject *subject_try(const char *format, ...) {
    g_autofree char *keys = FORMATTED(format);
    g_autofree char *text = g_strdup_printf(
        "{'version': 1, 'camera': {'from': [0, 0, 0], 'to': [0, 0, -1], 'fov': 0.01}, %s}", keys);
    g_strdelimit(text, "'", '"');

    Subject *subject = g_new0(Subject, 1);
    subject->registry = registry_load(NULL, NULL);
    assert_non_null(subject->registry);
    subject->tree = tree_from_json(text, strlen(text), "subject.json", &subject->error);
    if (subject->tree)
        subject->scene = scene_build(subject->tree, subject->registry, &subject->error);
    return subject;
}

void subject_free(Subject *subject) {
    g_clear_pointer(&subject->scene, scene_free);
    g_clear_pointer(&subject->tree, tree_free);
    g_clear_error(&subject->error);
    registry_free(subject->registry);
    g_free(subject);
}

const sheaf_object *subject_object(const Subject *subject) {
    if (subject->error)
        fail_msg("%s", subject->error->message);
    const sheaf_scene *view = &subject->scene->view;
    if (view->light_count)
        return &view->lights[0].object;
    return view->medium_count ? &view->media[0] : &view->materials[view->shapes[0]->material];
}
