/* The scene's "frames": each is a set of changes to the one before. */
#include <string.h>

#include "formats/json.h"
#include "formats/read.h"

static const char *const CHANGEABLE[] = {"camera", "lights", "materials", "media", "medium", "shapes", NULL};

static cJSON *frames_of(const Tree *tree) {
    return cJSON_GetObjectItemCaseSensitive(tree->root, "frames");
}

static bool check_frame(const Tree *tree, const cJSON *frame, GError **error) {
    if (!cJSON_IsObject(frame))
        return tree_refuse(tree, frame, error,
                           "a frame must be an object, such as {\"camera.from\": [0, 1, 5]}");
    for (const cJSON *change = frame->child; change; change = change->next) {
        g_autofree char *section = g_strndup(change->string, strcspn(change->string, "."));
        if (g_strv_contains(CHANGEABLE, section))
            continue;
        g_autofree char *hint = suggestion(section, CHANGEABLE);
        return tree_refuse(tree, change, error, "a frame cannot change \"%s\"%s", section, hint);
    }
    return true;
}

bool tree_check_frames(const Tree *tree, GError **error) {
    const cJSON *frames = frames_of(tree);
    if (frames && !(cJSON_IsArray(frames) && frames->child))
        return tree_refuse(tree, frames, error, "\"frames\" must be a list of one or more objects");
    for (const cJSON *frame = frames ? frames->child : NULL; frame; frame = frame->next)
        if (!check_frame(tree, frame, error))
            return false;
    return true;
}

unsigned tree_frames(const Tree *tree) {
    return cJSON_IsArray(frames_of(tree)) ? (unsigned)cJSON_GetArraySize(frames_of(tree)) : 0;
}

bool tree_seek(Tree *tree, unsigned number, GError **error) {
    if (!tree->frame && !tree_check_frames(tree, error))
        return false;
    cJSON *frame = cJSON_GetArrayItem(frames_of(tree), (int)tree->frame);
    for (; frame && tree->frame < number; frame = frame->next) {
        tree->frame++;
        if (!check_frame(tree, frame, error) || !tree_merge(tree, frame, error))
            return false;
    }
    tree->frame = MAX(tree->frame, number);
    return true;
}

bool tree_change(Tree *tree, const char *changes, const char *source, GError **error) {
    cJSON *frame = json_parse(tree, changes, strlen(changes), source, false, error);
    if (!frame)
        return false;
    cJSON_AddItemToArray(tree->spare, frame);
    tree_record(tree, changes);
    return check_frame(tree, frame, error) && tree_merge(tree, frame, error);
}
