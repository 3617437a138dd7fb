/* Tables of means by region. docs/corpora.md gives the format. */
#include "corpus.h"

cJSON *json_read(const char *path) {
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? cJSON_Parse(text) : NULL;
}

bool has_checksum(const char *path, const cJSON *checksum) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
    g_autofree char *found = bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes) : NULL;
    return found && g_strcmp0(found, cJSON_GetStringValue(checksum)) == 0;
}

char *scene_stem(const sheaf_trial *trial) {
    const char *file = trial->scene_file, *dot = strrchr(file, '.');
    return dot && !strchr(dot, '/') ? g_strndup(file, (size_t)(dot - file)) : g_strdup(file);
}

static bool read_regions(const cJSON *rows, Reference *reference) {
    *reference = (Reference){0};
    for (int k = 0; k < REGIONS * 3; k++) {
        const cJSON *row = cJSON_GetArrayItem(rows, k / 3);
        double mean = cJSON_GetNumberValue(cJSON_GetArrayItem(row, k % 3));
        double error = cJSON_GetNumberValue(cJSON_GetArrayItem(row, k % 3 + 3));
        if (!(mean >= 0 && error >= 0 && isfinite(mean + error)))
            return false;
        reference->mean[k / 3][k % 3] = mean;
        reference->error[k / 3][k % 3] = error;
        reference->mean[REGIONS][k % 3] += mean / REGIONS;
        reference->error[REGIONS][k % 3] = hypot(reference->error[REGIONS][k % 3], error / REGIONS);
    }
    return cJSON_GetArraySize(rows) == REGIONS;
}

sheaf_verdict reference_read(const sheaf_trial *trial, const char *suffix, Reference *reference) {
    g_autofree char *stem = scene_stem(trial);
    g_autofree char *path = g_strconcat(stem, suffix, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return SKIPPED("there is no %s", path);
    g_autoptr(cJSON) table = json_read(path);
    const cJSON *checksums = member(table, "sha256"), *checksum = NULL;
    if (cJSON_GetNumberValue(member(table, "version")) != 1 || !cJSON_IsObject(checksums) ||
        !read_regions(member(table, "regions"), reference))
        return FAILED("%s is not a table of version 1, with \"sha256\" and %d \"regions\"", path, REGIONS);
    reference->altitude = cJSON_GetNumberValue(member(table, "altitude"));
    reference->elevation = cJSON_GetNumberValue(member(table, "elevation"));
    g_autofree char *folder = g_path_get_dirname(path);
    cJSON_ArrayForEach(checksum, checksums) {
        g_autofree char *file = g_build_filename(folder, checksum->string, NULL);
        if (!has_checksum(file, checksum))
            return FAILED("%s is not the file that the reference was made from", checksum->string);
    }
    return NO_OBJECTION;
}

bool means_of(const sheaf_picture *picture, Means means) {
    const size_t width = picture->width, height = picture->height, count = width * height;
    memset(means, 0, sizeof(Means));
    for (size_t i = 0; i < count; i++) {
        const sheaf_vec3 pixel = picture->pixels[i];
        const double colours[] = {pixel.x, pixel.y, pixel.z};
        const size_t region = i / width * SIDE / height * SIDE + i % width * SIDE / width;
        for (size_t c = 0; c < 3; c++) {
            means[region][c] += colours[c] * REGIONS / (double)count;
            means[REGIONS][c] += colours[c] / (double)count;
        }
    }
    return width % SIDE == 0 && height % SIDE == 0;
}

double mean_error(const Reference *reference, Means means) {
    double gaps = 0, total = 0;
    for (size_t region = 0; region < REGIONS; region++)
        for (size_t c = 0; c < 3; c++) {
            gaps += fabs(means[region][c] - reference->mean[region][c]);
            total += reference->mean[region][c];
        }
    return gaps / total;
}

sheaf_verdict check_signs(const sheaf_picture *picture) {
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++)
        if (vec3_largest(vec3_neg(picture->pixels[i])) > 0)
            return FAILED("pixel (%zu, %zu) is negative", i % picture->width, i / picture->width);
    return NO_OBJECTION;
}

Text describe(const Reference *reference, size_t region, size_t colour, double value) {
    static const char *const NAMES[] = {"red", "green", "blue"};
    Text text = {0};
    append(&text, "the %s of ", NAMES[colour]);
    if (region == REGIONS)
        append(&text, "the image");
    else
        append(&text, "region (%zu, %zu)", region % SIDE, region / SIDE);
    append(&text, " is %.4g, for %.4g", value, reference->mean[region][colour]);
    return text;
}
