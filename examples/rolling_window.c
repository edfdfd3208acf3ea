/* Tracks the drifting gain of a sensor over the last five minutes of a feed, without keeping rows.
 *
 * Each minute has its own stream, and the window is their merge. Running sums that subtract the
 * oldest minute would keep the rounding error of a huge glitch for ever. Here nothing is ever
 * subtracted, so a glitch that has left the window leaves no trace. */
#include "support/support.h"

#include <math.h>
#include <stdio.h>

enum { MINUTES = 16, WINDOW = 5, READINGS = 600, GLITCH_MINUTE = 6 };
enum { PRESSURE, TEMPERATURE, COLUMNS };

static double true_gain(double minute)
{
    return 2 + 0.01 * minute;
}

/* Summarises a minute of readings. The first of them is off by `glitch`. */
static regfit_stream *read_minute(regfit_context *ctx, int minute, double glitch, uint64_t *random)
{
    double x[READINGS * COLUMNS], volts[READINGS];
    for (size_t i = 0; i < READINGS; i++) {
        double *row = &x[i * COLUMNS];
        row[PRESSURE] = uniform(random);
        row[TEMPERATURE] = 293 + 5 * uniform(random);
        volts[i] =
            true_gain(minute) * row[PRESSURE] + 0.02 * row[TEMPERATURE] + 0.05 * gaussian(random);
    }
    x[PRESSURE] += glitch;

    regfit_dataset *block = NULL;
    regfit_stream *stream = NULL;
    CHECK(regfit_dataset_new(ctx, READINGS, COLUMNS, x, COLUMNS, 1, volts, &block));
    CHECK(regfit_stream_new(ctx, COLUMNS, /* folds */ 1, &stream));
    CHECK(regfit_stream_add(ctx, stream, block, NULL));
    regfit_dataset_free(block);
    return stream;
}

static double fit_gain(regfit_context *ctx, regfit_stream *const minutes[WINDOW])
{
    regfit_stream *window = NULL;
    CHECK(regfit_stream_new(ctx, COLUMNS, /* folds */ 1, &window));
    for (size_t k = 0; k < WINDOW; k++)
        if (minutes[k])
            CHECK(regfit_stream_merge(ctx, window, minutes[k]));

    regfit_dataset *data = NULL;
    regfit_spec *spec = NULL;
    regfit_model *model = NULL;
    CHECK(regfit_dataset_new_stream(ctx, window, &data));
    CHECK(regfit_spec_new(ctx, REGFIT_OLS, &spec));
    CHECK(regfit_fit(ctx, spec, data, &model));
    const double gain = regfit_model_coefficients(model)[PRESSURE];

    regfit_model_free(model);
    regfit_spec_free(spec);
    regfit_dataset_free(data);
    regfit_stream_free(window);
    return gain;
}

static void track(regfit_context *ctx, double glitch, double gains[MINUTES])
{
    regfit_stream *ring[WINDOW] = {NULL};
    uint64_t random = 1;
    for (int minute = 0; minute < MINUTES; minute++) {
        regfit_stream **oldest = &ring[minute % WINDOW];
        regfit_stream_free(*oldest);
        *oldest = read_minute(ctx, minute, minute == GLITCH_MINUTE ? glitch : 0, &random);
        gains[minute] = fit_gain(ctx, ring);
    }
    for (size_t k = 0; k < WINDOW; k++)
        regfit_stream_free(ring[k]);
}

int main(void)
{
    regfit_context *ctx = NULL;
    CHECK(regfit_context_new(&ctx));
    double clean[MINUTES], glitched[MINUTES];
    track(ctx, 0, clean);
    track(ctx, 1e15, glitched);
    regfit_context_free(ctx);

    printf("%6s %10s %18s %18s\n", "minute", "true gain", "clean feed", "with the glitch");
    for (int minute = WINDOW - 1; minute < MINUTES; minute++) {
        const double truth = true_gain(minute - (WINDOW - 1) / 2.0); /* at the window's middle */
        printf("%6d %10.2f %18.15f %18.15f\n", minute, truth, clean[minute], glitched[minute]);
        expect(fabs(clean[minute] - truth) < 0.01, "the window follows the drift");
        if (minute >= GLITCH_MINUTE && minute < GLITCH_MINUTE + WINDOW)
            expect(fabs(glitched[minute] - truth) > 1, "the glitch ruins the windows that hold it");
        else
            expect(glitched[minute] == clean[minute], "it changes no bit of any other window");
    }
    return 0;
}
