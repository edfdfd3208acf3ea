#include "plot/chart.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "report/values.h"

/* In pixels, except for widths of text, which are in characters. */
enum {
    WIDTH = 760,
    TOP = 72,
    BOTTOM = 392,
    LEFT = 88,
    RIGHT_MARGIN = 28,
    LEGEND_SWATCH = 40,
    LINE_HEIGHT = 18,
    CHARACTER_WIDTH = 7,
    TITLE_CHARACTERS = 72,
    Y_TITLE_CHARACTERS = 48,
    NAME_CHARACTERS = 22,
    MOST_LEVEL_NAMES = 5,
    MOST_POINTS_WITH_CAPS = 40
};

/* The first two stay apart under colour blindness. */
static const char *const COLOURS[MOST_NAMED_SERIES] = {"#0072b2", "#d55e00", "#117733", "#aa4499",
                                                       "#999933", "#332288", "#44aa99", "#882255",
                                                       "#88ccee", "#cc6677"};

typedef struct canvas {
    FILE *file;
    const chart *plot;
    double right;
    int x_title_level;
} canvas;

static double to_x(const canvas *page, double x)
{
    return LEFT + axis_fraction(&page->plot->x_axis, x) * (page->right - LEFT);
}

static double to_y(const canvas *page, double y)
{
    return BOTTOM - axis_fraction(&page->plot->y_axis, y) * (BOTTOM - TOP);
}

static double number(const json_t *array, size_t index)
{
    return number_of(json_array_get(array, index));
}

static void write_escaped(FILE *file, const char *text, size_t most_characters)
{
    char *shown = text_shorten(text ? text : "", most_characters);
    for (const char *at = shown; *at;) {
        const char *start = at;
        const int32_t character = text_next(&at);
        char piece[8];
        snprintf(piece, sizeof piece, "%.*s", (int)(at - start), start);
        if (character == '&' || character == '<' || character == '>')
            fprintf(file, "&#%d;", (int)character);
        else
            text_print(file, piece);
    }
    free(shown);
}

static void draw_text(const canvas *page, double x, double y, int angle, const char *style,
                      const char *text, size_t most_characters)
{
    fprintf(page->file, "<text x=\"%.1f\" y=\"%.1f\" %s", x, y, style);
    if (angle)
        fprintf(page->file, " transform=\"rotate(%d %.1f %.1f)\"", angle, x, y);
    fputc('>', page->file);
    write_escaped(page->file, text, most_characters);
    fputs("</text>\n", page->file);
}

static void draw_segment(const canvas *page, double x, double y, double x_end, double y_end,
                         const char *colour, const char *style)
{
    fprintf(page->file, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\" %s/>\n", x, y, x_end, y_end,
            colour, style);
}

static void draw_y_axis(const canvas *page)
{
    const axis *range = &page->plot->y_axis;
    for (size_t i = 0; i < range->tick_count; i++) {
        const double y = to_y(page, range->ticks[i]);
        char *label = format_text("%.*g", range->digits, range->ticks[i]);
        draw_segment(page, LEFT, y, page->right, y, range->ticks[i] == 0 ? "#999" : "#e6e6e6", "");
        draw_text(page, LEFT - 8, y + 4, 0, "text-anchor=\"end\"", label, TITLE_CHARACTERS);
        free(label);
    }
    draw_text(page, 20, (TOP + BOTTOM) / 2.0, -90, "text-anchor=\"middle\" font-size=\"13\"",
              page->plot->y_title, Y_TITLE_CHARACTERS);
}

static bool has_slanted_names(const chart *plot)
{
    return json_array_size(plot->x_names) > MOST_LEVEL_NAMES;
}

static void draw_x_tick(const canvas *page, double value, const char *label)
{
    const double x = to_x(page, value);
    const bool slanted = has_slanted_names(page->plot);
    draw_segment(page, x, BOTTOM, x, BOTTOM + 5, "#444", "");
    draw_text(page, slanted ? x + 4 : x, BOTTOM + LINE_HEIGHT, slanted ? -45 : 0,
              slanted ? "text-anchor=\"end\"" : "text-anchor=\"middle\"", label, NAME_CHARACTERS);
}

static void draw_x_axis(const canvas *page)
{
    const chart *plot = page->plot;
    draw_segment(page, LEFT, BOTTOM, page->right, BOTTOM, "#444", "");
    for (size_t i = 0; i < json_array_size(plot->x_names); i++)
        draw_x_tick(page, number(plot->x, i), json_string_value(json_array_get(plot->x_names, i)));
    for (size_t i = 0; !plot->x_names && i < plot->x_axis.tick_count; i++) {
        char *label = format_text("%.*g", plot->x_axis.digits, plot->x_axis.ticks[i]);
        draw_x_tick(page, plot->x_axis.ticks[i], label);
        free(label);
    }
    draw_text(page, (LEFT + page->right) / 2, page->x_title_level, 0,
              "text-anchor=\"middle\" font-size=\"13\"", plot->x_title, TITLE_CHARACTERS);
}

static void draw_error_bars(const canvas *page, const series *line, const char *colour)
{
    const size_t count = json_array_size(line->errors);
    const bool sparse = count <= MOST_POINTS_WITH_CAPS;
    fprintf(page->file, "<path class=\"error-bars\" stroke=\"%s\" opacity=\"%s\" d=\"", colour,
            sparse ? "0.7" : "0.35");
    for (size_t i = 0; i < count; i++) {
        const double y = number(line->y, i);
        const double error = number(line->errors, i);
        if (isnan(y + error))
            continue;
        const double x = to_x(page, number(page->plot->x, i));
        const double low = to_y(page, y - error);
        const double high = to_y(page, y + error);
        fprintf(page->file, "M%.1f %.1fV%.1f", x, low, high);
        if (sparse)
            fprintf(page->file, "m-3 0h6M%.1f %.1fh6", x - 3, low);
    }
    fputs("\"/>\n", page->file);
}

static void draw_series(const canvas *page, const series *line, const char *colour)
{
    const chart *plot = page->plot;
    const size_t count = json_array_size(line->y);
    if (line->errors)
        draw_error_bars(page, line, colour);
    if (!plot->without_lines) {
        fprintf(page->file, "<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"%s\" points=\"",
                colour, line->name ? "1.8" : "0.8");
        for (size_t i = 0; i < count; i++)
            if (!isnan(number(line->y, i)))
                fprintf(page->file, "%.1f,%.1f ", to_x(page, number(plot->x, i)),
                        to_y(page, number(line->y, i)));
        fputs("\"/>\n", page->file);
    }
    for (size_t i = 0; (plot->with_dots || count == 1) && i < count; i++)
        if (!isnan(number(line->y, i)))
            fprintf(page->file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\" fill=\"%s\"/>\n",
                    to_x(page, number(plot->x, i)), to_y(page, number(line->y, i)),
                    count <= MOST_POINTS_WITH_CAPS ? 3 : 2, colour);
}

/* The named series go on top of the grey ones. */
static void draw_lines(const canvas *page, bool with_legend)
{
    const chart *plot = page->plot;
    for (size_t i = 0; i < plot->line_count; i++)
        if (!plot->lines[i].name)
            draw_series(page, &plot->lines[i], "#c4c4c4");
    size_t named = 0;
    for (size_t i = 0; i < plot->line_count; i++) {
        if (!plot->lines[i].name)
            continue;
        const double y = TOP + 8 + (double)named * LINE_HEIGHT;
        const char *colour = COLOURS[named++ % MOST_NAMED_SERIES];
        draw_series(page, &plot->lines[i], colour);
        if (!with_legend)
            continue;
        draw_segment(page, page->right + 14, y, page->right + LEGEND_SWATCH - 6, y, colour,
                     "stroke-width=\"3\"");
        draw_text(page, page->right + LEGEND_SWATCH, y + 4, 0, "", plot->lines[i].name,
                  NAME_CHARACTERS);
    }
}

static void draw_marker(const canvas *page, const marker *mark, int level)
{
    const double x = to_x(page, mark->x);
    const double y = TOP + level * LINE_HEIGHT;
    const bool on_left = x > (LEFT + page->right) / 2;
    draw_segment(page, x, y - 12, x, BOTTOM, level ? "#999" : "#222", "stroke-dasharray=\"5 4\"");
    draw_text(page, on_left ? x - 6 : x + 6, y - 2, 0, on_left ? "text-anchor=\"end\"" : "",
              mark->label, TITLE_CHARACTERS);
}

/* A logarithmic axis cannot hold an error bar that reaches 0, so bars do not extend it downward. */
static void fit_axes(chart *plot)
{
    for (size_t i = 0; i < json_array_size(plot->x); i++) {
        const double room = plot->without_lines ? 0.4 : 0;
        axis_include(&plot->x_axis, number(plot->x, i) - room);
        axis_include(&plot->x_axis, number(plot->x, i) + room);
        for (size_t k = 0; k < plot->line_count; k++) {
            const double y = number(plot->lines[k].y, i);
            const double error = number(plot->lines[k].errors, i);
            axis_include(&plot->y_axis, y);
            axis_include(&plot->y_axis, y + error);
            if (!plot->y_axis.logarithmic || error < y / 2)
                axis_include(&plot->y_axis, y - error);
        }
    }
    axis_finish(&plot->x_axis);
    axis_finish(&plot->y_axis);
}

static size_t widen(size_t width, const char *name)
{
    const size_t needed = name ? text_width(name) : 0;
    return needed > NAME_CHARACTERS ? NAME_CHARACTERS : needed > width ? needed : width;
}

void chart_draw(FILE *file, chart *plot)
{
    fit_axes(plot);
    size_t legend = 0;
    for (size_t i = 0; i < plot->line_count; i++)
        legend = widen(legend, plot->lines[i].name);
    size_t slanted = 0;
    for (size_t i = 0; has_slanted_names(plot) && i < json_array_size(plot->x_names); i++)
        slanted = widen(slanted, json_string_value(json_array_get(plot->x_names, i)));
    const canvas page = {.file = file,
                         .plot = plot,
                         .right = WIDTH - RIGHT_MARGIN
                                  - (legend ? LEGEND_SWATCH + (double)legend * CHARACTER_WIDTH : 0),
                         .x_title_level = BOTTOM + 44 + (int)slanted * CHARACTER_WIDTH * 2 / 3};

    const int height = page.x_title_level + LINE_HEIGHT;
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d "
            "%d\" font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\" role=\"img\">\n<title>",
            WIDTH, height, WIDTH, height);
    write_escaped(file, plot->title, SIZE_MAX);
    fputs("</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n", file);
    draw_text(&page, LEFT, 26, 0, "font-size=\"16\"", plot->title, TITLE_CHARACTERS);
    draw_text(&page, LEFT, 45, 0, "fill=\"#666\"", plot->subtitle, SIZE_MAX);
    draw_y_axis(&page);
    draw_x_axis(&page);
    draw_lines(&page, legend > 0);
    for (int i = 0; i < (int)COUNT_OF(plot->markers); i++)
        if (plot->markers[i].label)
            draw_marker(&page, &plot->markers[i], i);
    fputs("</svg>\n", file);
}
