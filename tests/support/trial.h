/* Randomly drawn questions for the library and the oracle. */
#ifndef TESTS_TRIAL_H
#define TESTS_TRIAL_H

#include "hazard.h"
#include "layout.h"
#include "recipe.h"

typedef struct trial {
    hazard kind;
    problem data;
    layout form;
    recipe how;
    resampling plan;
    const regfit_dataset *stream; /* if set, it stands in for the data and the plan */
} trial;

/* Data with a hazard, a layout, and a fixed model with any method, intercept, standardize and
 * scale. A seed's hazard is its remainder, so that HAZARD_COUNT seeds cover them all. */
trial draw_trial(generator *random, int seed, size_t rows, size_t columns);

/* Changes the method, and draws a lambda that suits it and the data. */
void use_method(generator *random, trial *question, regfit_method method);
regfit_method draw_penalty(generator *random);

/* Each of these adds to the recipe. The last adds penalty factors or bounds, sometimes. */
void draw_grid(generator *random, trial *question, size_t count);
void draw_factors(generator *random, trial *question);
void draw_bounds(generator *random, trial *question);
void draw_constraints(generator *random, trial *question);

/* A search with any stopping rule, and sometimes groups, forced features, a size or a least gain.
 */
void draw_search(generator *random, trial *question, regfit_search search);

/* The relative error that the trial allows. */
double trial_tolerance(const trial *question);

/* The library's handles for a trial, which becomes the scene. */
typedef struct handles {
    regfit_spec *spec;
    const regfit_dataset *dataset;
    const regfit_plan *plan;
} handles;

handles handles_of(const trial *question);

#endif
