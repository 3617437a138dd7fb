#include "compare/plot.h"

#include "compare/markup.h"

enum { WIDTH = 520, HEIGHT = 370, LEFT = 66, RIGHT = 504, TOP = 12, BOTTOM = 322, COLOURS = 6, SHAPES = 4 };

/* In decades. */
typedef struct {
    double low, high;
} Span;

typedef struct {
    Span x, y;
} Axes;

static double across(const Axes *axes, double decades) {
    return LEFT + (RIGHT - LEFT) * (decades - axes->x.low) / (axes->x.high - axes->x.low);
}

static double down(const Axes *axes, double decades) {
    return BOTTOM + (TOP - BOTTOM) * (decades - axes->y.low) / (axes->y.high - axes->y.low);
}

typedef struct {
    double x, y, low, high; /* in decades */
} Point;

/* An error of zero has no place on these axes. */
static GArray *points_of(const Entry *plan, Quantity quantity) {
    GArray *points = g_array_new(false, false, sizeof(Point));
    for (guint k = 0; k < plan->checkpoints->len; k++) {
        const Checkpoint *at = &g_array_index(plan->checkpoints, Checkpoint, k);
        double y = log10(at->mse.value * (quantity == PLOT_COST ? at->cpu_seconds : 1));
        double spread = log10(1 + at->mse.error / at->mse.value);
        Point point = {log10(at->cpu_seconds), y, y - spread, y + spread};
        if (isfinite(point.x + point.y))
            g_array_append_val(points, point);
    }
    return points;
}

/* At least a decade, so that it has labels. */
static Span padded(Span span) {
    if (span.low > span.high)
        return (Span){-1, 1};
    double margin = fmax(0.05 * (span.high - span.low), (1.1 - span.high + span.low) / 2);
    return (Span){span.low - margin, span.high + margin};
}

static Axes axes_for(const Comparison *comparison, Quantity quantity) {
    Span x = {INFINITY, -INFINITY}, y = x;
    for (guint k = 0; k < comparison->plans->len; k++) {
        g_autoptr(GArray) points = points_of(comparison->plans->pdata[k], quantity);
        for (guint i = 0; i < points->len; i++) {
            Point point = g_array_index(points, Point, i);
            x = (Span){fmin(x.low, point.x), fmax(x.high, point.x)};
            y = (Span){fmin(y.low, point.low), fmax(y.high, point.high)};
        }
    }
    return (Axes){padded(x), padded(y)};
}

static void draw_tick(GString *html, const Axes *axes, bool upright, double at, const char *kind,
                      bool labelled) {
    double x = upright ? across(axes, at) : LEFT, y = upright ? BOTTOM : down(axes, at);
    markup(html, "<path class='%s' d='M%.1f %.1f%s%d'/>", kind, x, y, upright ? "V" : "H",
           upright ? TOP : RIGHT);
    if (labelled && upright)
        markup(html, "<text x='%.1f' y='%.1f' text-anchor='middle'>%g</text>", x, y + 17, pow(10, at));
    else if (labelled)
        markup(html, "<text x='%.1f' y='%.1f' text-anchor='end'>%g</text>", x - 6, y + 4, pow(10, at));
}

static void draw_ticks(GString *html, const Axes *axes, bool upright) {
    Span span = upright ? axes->x : axes->y;
    double length = span.high - span.low;
    for (int decade = (int)floor(span.low); decade < span.high; decade++) {
        if (decade >= span.low)
            draw_tick(html, axes, upright, decade, "major", decade % (1 + (int)length / 12) == 0);
        for (int digit = 2; digit < 10 && length < 7; digit++) {
            double at = decade + log10(digit);
            if (at >= span.low && at <= span.high)
                draw_tick(html, axes, upright, at, "minor", length < 2.5 && (digit == 2 || digit == 5));
        }
    }
}

/* Shapes tell the lines apart where colours cannot. */
static void draw_mark(GString *html, unsigned index, double x, double y) {
    static const char *const shapes[SHAPES] = {"m-3.4 0a3.4 3.4 0 0 0 6.8 0a3.4 3.4 0 0 0-6.8 0",
                                               "m-3-3h6v6h-6z", "m0-4.5 4 7.5h-8z",
                                               "m0-4.4 4.4 4.4-4.4 4.4-4.4-4.4z"};
    markup(html, "<path class='mark' d='M%.1f %.1f%s'/>", x, y, shapes[index % SHAPES]);
}

void plot_key(GString *html, unsigned index) {
    markup(html,
           "<svg class='key plan%u' viewBox='0 0 26 12' aria-hidden='true'><path class='line' d='M0 6H26'/>",
           index % COLOURS);
    draw_mark(html, index, 13, 6);
    markup(html, "</svg>");
}

static void draw_plan(GString *html, const Axes *axes, const GArray *list, unsigned index,
                      Quantity quantity) {
    const Point *points = &g_array_index(list, Point, 0), *last = &points[list->len - 1];
    double slope = quantity == PLOT_MSE ? -1 : 0;
    markup(html, "<g class='plan%u'><path class='guide' d='M%d %.1fL%d %.1f'/><polygon class='band' points='",
           index % COLOURS, LEFT, down(axes, last->y + slope * (axes->x.low - last->x)), RIGHT,
           down(axes, last->y + slope * (axes->x.high - last->x)));
    for (guint k = 0; k < list->len; k++)
        markup(html, "%.1f,%.1f ", across(axes, points[k].x), down(axes, points[k].high));
    for (guint k = list->len; k-- > 0;)
        markup(html, "%.1f,%.1f ", across(axes, points[k].x), down(axes, points[k].low));
    markup(html, "'/><polyline class='line' points='");
    for (guint k = 0; k < list->len; k++)
        markup(html, "%.1f,%.1f ", across(axes, points[k].x), down(axes, points[k].y));
    markup(html, "'/>");
    for (guint k = 0; k < list->len; k++)
        draw_mark(html, index, across(axes, points[k].x), down(axes, points[k].y));
    markup(html, "</g>\n");
}

void plot_convergence(GString *html, const Comparison *comparison, Quantity quantity) {
    const char *title = quantity == PLOT_MSE ? "relative MSE" : "cost (relative MSE × CPU seconds)";
    Axes axes = axes_for(comparison, quantity);
    markup(html, "<svg class='plot' viewBox='0 0 %d %d' role='img' aria-label='%s against CPU time'>", WIDTH,
           HEIGHT, title);
    draw_ticks(html, &axes, true);
    draw_ticks(html, &axes, false);
    markup(html, "<text x='%d' y='%d' text-anchor='middle'>CPU seconds</text>", (LEFT + RIGHT) / 2,
           HEIGHT - 8);
    markup(html, "<text transform='translate(12 %d) rotate(-90)' text-anchor='middle'>%s</text>",
           (TOP + BOTTOM) / 2, title);
    g_autofree char *box = g_strdup_printf("%d %d %d %d", LEFT, TOP, RIGHT - LEFT, BOTTOM - TOP);
    markup(html, "<svg x='%d' y='%d' width='%d' height='%d' viewBox='%s'>\n", LEFT, TOP, RIGHT - LEFT,
           BOTTOM - TOP, box);
    for (guint k = 0; k < comparison->plans->len; k++) {
        g_autoptr(GArray) points = points_of(comparison->plans->pdata[k], quantity);
        if (points->len)
            draw_plan(html, &axes, points, k, quantity);
    }
    markup(html, "</svg><path class='frame' d='M%d %dH%dV%dH%dz'/></svg>\n", LEFT, TOP, RIGHT, BOTTOM, LEFT);
}
