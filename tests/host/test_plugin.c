/* The shared library as a plug-in. This program does not link it. */
#include "support/harness.h"
#include "support/problem.h"

#include <dlfcn.h>
#include <regfit.h>
#include <stdlib.h>

static void (*find(void *library, const char *name))(void)
{
    const union {
        void *object;
        void (*function)(void);
    } symbol = {dlsym(library, name)};
    EXPECT(symbol.object, "no %s", name);
    return symbol.function;
}

#define LOADED(function) ((__typeof__(&(function)))find(library, #function))

/* The problem is large enough for threads, none of which may outlast the call. */
static double first_coefficient(void *library, const problem *data)
{
    regfit_dataset *dataset = NULL;
    regfit_spec *spec = NULL;
    regfit_model *model = NULL;
    const bool failed = LOADED(regfit_dataset_new)(NULL, data->rows, data->columns, data->x,
                                                   (ptrdiff_t)data->columns, 1, data->y, &dataset)
                        || LOADED(regfit_spec_new)(NULL, REGFIT_OLS, &spec)
                        || LOADED(regfit_fit)(NULL, spec, dataset, &model);
    EXPECT(!failed, "the fit failed");
    const double coefficient = LOADED(regfit_model_coefficients)(model)[0];
    LOADED(regfit_model_free)(model);
    LOADED(regfit_spec_free)(spec);
    LOADED(regfit_dataset_free)(dataset);
    return coefficient;
}

START_TEST(the_library_loads_and_unloads_repeatedly)
{
    generator random = {1};
    problem data = random_problem(&random, 20000, 30);
    for (size_t i = 0; i < data.rows; i++)
        data.y[i] = 1 + 3 * *cell(&data, i, 0);

    for (int round = 0; round < 3; round++) {
        EXPECT(!dlopen(LIBRARY_PATH, RTLD_NOW | RTLD_NOLOAD), "the library is still loaded");
        void *library = dlopen(LIBRARY_PATH, RTLD_NOW | RTLD_LOCAL);
        EXPECT(library, "%s", dlerror());
        ck_assert_double_eq_tol(first_coefficient(library, &data), 3, 1e-12);
        ck_assert_int_eq(dlclose(library), 0);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("plugin");
    add_test(suite, the_library_loads_and_unloads_repeatedly);
    return suite;
}
