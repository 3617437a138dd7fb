#include "formats/pbrt/parameters.h"

static Parameter *last_named(const Statement *statement, const char *name) {
    for (unsigned i = statement->parameters->len; i-- > 0;) {
        Parameter *parameter = statement->parameters->pdata[i];
        if (same_name(parameter->name, name))
            return parameter;
    }
    return NULL;
}

static Parameter *take(Statement *statement, const char *name) {
    g_ptr_array_add(statement->asked, (char *)name);
    Parameter *parameter = last_named(statement, name);
    if (parameter)
        parameter->used = true;
    return parameter;
}

static bool fits(Statement *statement, const Parameter *parameter, ValueKind kinds, unsigned count) {
    unsigned length = kinds == VALUE_STRING ? parameter->strings->len : parameter->numbers->len;
    if (parameter->kind == VALUE_TEXTURE)
        pbrt_lacks(statement, true, parameter->name, "a texture");
    else if (!(parameter->kind & kinds))
        statement_fail(statement, parameter->line, "\"%s\" cannot be of type %s", parameter->name,
                       parameter->type);
    else if (count && length != count)
        statement_fail(statement, parameter->line, "\"%s\" needs %u value%s, not %u", parameter->name, count,
                       count == 1 ? "" : "s in [ ]", length);
    else
        return true;
    return false;
}

const Parameter *pbrt_find(Statement *statement, const char *name, ValueKind kinds, unsigned count) {
    const Parameter *parameter = take(statement, name);
    return parameter && fits(statement, parameter, kinds, count) ? parameter : NULL;
}

const Parameter *pbrt_find_texture(Statement *statement, const char *name) {
    const Parameter *parameter = last_named(statement, name);
    return parameter && parameter->kind == VALUE_TEXTURE ? take(statement, name) : NULL;
}

bool pbrt_has(const Statement *statement, const char *name) {
    return last_named(statement, name);
}

unsigned pbrt_line(const Statement *statement, const char *name) {
    const Parameter *parameter = name ? last_named(statement, name) : NULL;
    return parameter ? parameter->line : statement->line;
}

double pbrt_number(Statement *statement, const char *name, double fallback) {
    const Parameter *parameter = pbrt_find(statement, name, VALUE_NUMBER, 1);
    return parameter ? parameter_numbers(parameter)[0] : fallback;
}

double pbrt_nonnegative(Statement *statement, const char *name, double fallback) {
    double number = pbrt_number(statement, name, fallback);
    if (number < 0)
        statement_fail(statement, pbrt_line(statement, name), "\"%s\" cannot be negative", name);
    return number;
}

bool pbrt_bool(Statement *statement, const char *name, bool fallback) {
    const Parameter *parameter = pbrt_find(statement, name, VALUE_BOOL, 1);
    return parameter ? parameter_numbers(parameter)[0] != 0 : fallback;
}

const char *pbrt_string(Statement *statement, const char *name, const char *fallback) {
    const Parameter *parameter = pbrt_find(statement, name, VALUE_STRING, 1);
    return parameter ? parameter->strings->pdata[0] : fallback;
}

sheaf_dvec3 pbrt_point(Statement *statement, const char *name, sheaf_dvec3 fallback) {
    const Parameter *parameter = pbrt_find(statement, name, VALUE_NUMBER, 3);
    return parameter ? triple_at(parameter_numbers(parameter)) : fallback;
}

void pbrt_ignore_all(Statement *statement, const char *const *names) {
    for (; *names; names++)
        take(statement, *names);
}

void pbrt_lacks(Statement *statement, bool used, const char *name, const char *feature) {
    if (used)
        statement_fail(statement, pbrt_line(statement, name), "\"%s\": %s is not supported", name, feature);
}

void pbrt_forbid(Statement *statement, const char *name, const char *feature) {
    pbrt_lacks(statement, take(statement, name), name, feature);
}

void pbrt_remove(const Statement *statement, cJSON *node, const char *key) {
    cJSON *member = tree_member(node, key);
    if (member)
        cJSON_AddItemToArray(statement->spare, cJSON_DetachItemViaPointer(node, member));
}

void pbrt_put(const Statement *statement, cJSON *node, const char *key, cJSON *value, const char *source) {
    const unsigned line = pbrt_line(statement, source);
    pbrt_remove(statement, node, key);
    if (node != statement->placed || line != statement->line)
        tree_place(statement->tree, value, statement->file, line);
    cJSON_AddItemToObjectCS(node, key, value);
}

void pbrt_put_own(const Statement *statement, cJSON *node, const Parameter *parameter, cJSON *value) {
    pbrt_put(statement, node, g_string_chunk_insert_const(statement->tree->text, parameter->name), value,
             parameter->name);
}

double pbrt_copy(Statement *statement, cJSON *node, const char *key, const char *name, double fallback) {
    double number = pbrt_number(statement, name, fallback);
    pbrt_put(statement, node, key, cJSON_CreateNumber(number), name);
    return number;
}

static cJSON *plain_value(Statement *statement, const Parameter *parameter, ColourUse use) {
    if (parameter->kind == VALUE_NUMBER)
        return parameter->numbers->len == 1 ? cJSON_CreateNumber(parameter_numbers(parameter)[0])
                                            : parameter_json(parameter);
    if (parameter->kind == VALUE_BOOL)
        return cJSON_CreateBool(pbrt_bool(statement, parameter->name, false));
    if (parameter->kind == VALUE_STRING)
        return cJSON_CreateString(pbrt_string(statement, parameter->name, ""));
    return triple_json(pbrt_colour(statement, parameter->name, use, dvec3_all(0)), 1);
}

void pbrt_copy_rest(Statement *statement, cJSON *node, ColourUse use) {
    for (unsigned i = 0; i < statement->parameters->len; i++) {
        const Parameter *parameter = statement->parameters->pdata[i];
        if (!parameter->used && take(statement, parameter->name) == parameter)
            pbrt_put_own(statement, node, parameter, plain_value(statement, parameter, use));
    }
}
