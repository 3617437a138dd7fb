/* Parameters that are maps or images. */
#include "formats/image/image.h"
#include "scene/fields.h"

sheaf_map read_map(Builder *builder, const cJSON *object, const sheaf_param *param) {
    Range range = BETWEEN(param->minimum, param->maximum);
    if (param->type == SHEAF_PARAM_FLOAT_MAP)
        return (sheaf_map){
            vec3_all((float)read_number(builder, object, param->name, range, param->fallback[0]))};
    double values[3] = {param->fallback[0], param->fallback[1], param->fallback[2]};
    read_spread(builder, object, param->name, range, 3, values);
    return (sheaf_map){dvec3_narrow(dvec3_of(values[0], values[1], values[2]))};
}

sheaf_image read_image(Builder *builder, const cJSON *object, const char *key) {
    const char *name = read_string(builder, object, key, NULL);
    if (!name || builder->error || !builder->scene->owned)
        return (sheaf_image){0};
    g_autofree char *file = tree_path(builder->scene->tree, name);
    g_autoptr(GError) error = NULL;
    g_autoptr(Image) image = image_read(file, &error);
    if (image)
        return (sheaf_image){image->width, image->height, keep(builder, g_steal_pointer(&image->pixels))};
    fault(builder, field(object, key), "%s", error->message);
    return (sheaf_image){0};
}
