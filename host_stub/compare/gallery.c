#include "compare/gallery.h"

#include <zlib.h>

#include "compare/markup.h"
#include "compare/plot.h"
#include "compare/table.h"

enum { EXPONENT_BIAS = 136 };

int gallery_stops(const Comparison *comparison) {
    const Image *image = comparison->reference->image;
    g_autofree double *values = g_new(double, pixels_in(image));
    for (size_t i = 0; i < pixels_in(image); i++)
        values[i] = luminance_at(image, i);
    double bright = fmax(quantile(values, pixels_in(image), 0.97), comparison->reference->energy.value);
    return (int)floor(log2(0.9 / bright));
}

static void append_base64(GString *html, const void *bytes, size_t size) {
    g_autofree char *text = g_base64_encode(bytes, size);
    g_string_append(html, text);
}

/* For the script's exposure control: planes of red, green and blue bytes, and one of their shared exponent.
 */
static void append_radiance(GString *html, const Image *image) {
    size_t count = pixels_in(image);
    g_autofree guint8 *planes = g_new0(guint8, 4 * count);
    for (size_t i = 0; i < count; i++) {
        const float *colour = image->pixels + 3 * i;
        int exponent = 0;
        (void)frexp(fmax(fmaxf(colour[0], fmaxf(colour[1], colour[2])), 1e-37), &exponent);
        exponent = MIN(exponent - 8, 255 - EXPONENT_BIAS);
        for (size_t c = 0; c < 3; c++)
            planes[c * count + i] = (guint8)fmin(fmax(round(ldexp(colour[c], -exponent)), 0), 255);
        planes[3 * count + i] = (guint8)(exponent + EXPONENT_BIAS);
    }
    uLongf size = compressBound(4 * count);
    g_autofree Bytef *packed = g_malloc(size);
    compress(packed, &size, planes, 4 * count);
    append_base64(html, packed, size);
}

static bool append_picture(GString *html, const Image *image, const char *kind, const char *name,
                           GError **error) {
    g_autoptr(GBytes) png = image_encode(image, "a picture for the page.png", error);
    if (!png)
        return false;
    markup(html, "<img class='%s' alt='%s: %s' width='%u' height='%u' src='data:image/png;base64,", kind,
           name, kind, image->width, image->height);
    append_base64(html, g_bytes_get_data(png, NULL), g_bytes_get_size(png));
    markup(html, "'>\n");
    return true;
}

static Image *exposed(const Image *image, int stops) {
    float *pixels = g_new(float, 3 * pixels_in(image));
    for (size_t i = 0; i < 3 * pixels_in(image); i++)
        pixels[i] = ldexpf(image->pixels[i], stops);
    return image_new(image->width, image->height, pixels);
}

/* The reference's are a sample of its noise: one run's departure from the mean, scaled to that of the mean.
 */
static double *errors_of(const Comparison *comparison, const Entry *entry) {
    const GPtrArray *runs = comparison->reference_runs;
    bool own = entry == comparison->reference;
    double *errors = relative_errors(own ? runs->pdata[0] : entry->image, comparison->reference->image,
                                     comparison->weights);
    for (size_t i = 0; own && runs->len > 1 && i < pixels_in(entry->image); i++)
        errors[i] /= sqrt(runs->len - 1);
    return errors;
}

/* One scale for all maps: that which suits the best plan. */
static double common_range(const Comparison *comparison) {
    g_autofree double *ranges = g_new(double, comparison->plans->len);
    for (guint k = 0; k < comparison->plans->len; k++) {
        g_autofree double *errors = errors_of(comparison, comparison->plans->pdata[k]);
        ranges[k] = error_range(errors, pixels_in(comparison->reference->image));
    }
    return quantile(ranges, comparison->plans->len, 0);
}

static void append_caption(GString *html, const Comparison *comparison, const Entry *entry) {
    guint index = 0;
    if (!g_ptr_array_find(comparison->plans, entry, &index)) {
        markup(html, "<figcaption><b>reference</b> <span>%s%s</span></figcaption>", entry->name,
               entry->summary ? "; the map shows its own noise" : "");
        return;
    }
    g_auto(GStrv) cells = table_row(comparison, entry);
    markup(html, "<figcaption>");
    plot_key(html, index);
    markup(html, "<b>%s</b> <span>MSE %s</span> <em>%s</em></figcaption>", entry->name, cells[COLUMN_MSE],
           cells[COLUMN_LABELS]);
}

static bool append_figure(GString *html, const Comparison *comparison, const Entry *entry, int stops,
                          double range, GError **error) {
    g_autofree double *errors = errors_of(comparison, entry);
    g_autoptr(Image) picture = exposed(entry->image, stops);
    g_autoptr(Image) map = error_map(errors, entry->image, range);
    const char *name = entry == comparison->reference ? "reference" : entry->name;
    markup(html, "<figure data-radiance='");
    append_radiance(html, entry->image);
    markup(html, "'>\n");
    if (!append_picture(html, picture, "image", name, error) ||
        !append_picture(html, map, "error", name, error))
        return false;
    append_caption(html, comparison, entry);
    markup(html, "</figure>\n");
    return true;
}

static void append_scale(GString *html, double range) {
    markup(html, "<div class='scale'><div style='background: linear-gradient(to right");
    for (unsigned k = 0; k < ERROR_COLOURS; k++)
        markup(html, ", #%06x", error_colours[k]);
    markup(html,
           ")'></div><p><span>≤ −%g %%</span><span>−%g %%</span><span>0</span><span>+%g %%</span><span>≥ +%g "
           "%%</span></p>"
           "Relative error in luminance: blue is darker than the reference, red is brighter.</div>",
           100 * range, 50 * range, 50 * range, 100 * range);
}

bool gallery_write(GString *html, const Comparison *comparison, GError **error) {
    int stops = gallery_stops(comparison);
    double range = common_range(comparison);
    guint count = comparison->plans->len;
    markup(html, "<div id='gallery' style='--columns: %u'>\n", count < 4 ? count + 1 : 3);
    for (guint k = 0; k <= count; k++)
        if (!append_figure(html, comparison, k < count ? comparison->plans->pdata[k] : comparison->reference,
                           stops, range, error))
            return false;
    markup(html, "</div>\n");
    append_scale(html, range);
    return true;
}
