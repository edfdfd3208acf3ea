#include "specimens.h"

#include "support/layout.h"

const char *const SPECIMEN_NAMES[] = {"year", "", "Größe, \"net\"\n"};
const unsigned char SPECIMEN_METADATA[] = {0xff, 0, '\r', '\n', 7};

problem specimen_problem(int which)
{
    problem data = new_problem(SPECIMEN_ROWS, SPECIMEN_COLUMNS);
    data.weights = test_allocate(data.rows, sizeof(double));
    for (size_t i = 0; i < data.rows; i++) {
        double *x = cell(&data, i, 0);
        x[0] = (double)(i + (which == POLYNOMIAL ? 2000 : 0));
        x[1] = (double)(i * i % 11);
        x[2] = which == INFERENCE ? 2 * x[1] : (double)(i * 5 % 7);
        data.y[i] = (double)(3 * i + i * i * i % 13) - 2 * x[1];
        data.weights[i] = (double)((i + 1) % 5);
    }
    return data;
}

static const regfit_dataset *specimen_dataset(int which)
{
    const problem data = specimen_problem(which);
    regfit_dataset *dataset = dataset_of(&data, ROW_MAJOR);
    if (which != PLAIN && which != INFERENCE)
        OK(regfit_dataset_set_names(context(), dataset, SPECIMEN_NAMES));
    return dataset;
}

const regfit_model *specimen_model(int which)
{
    regfit_spec *spec = new_spec(which == NAMED ? REGFIT_ELASTIC_NET : REGFIT_OLS);
    if (which == NAMED) {
        OK(regfit_spec_set_lambda_scale(context(), spec, REGFIT_SCALE_MEAN));
        OK(regfit_spec_set_lambda(context(), spec, 0.75));
    }
    if (which == POLYNOMIAL)
        OK(regfit_spec_set_degrees(context(), spec, 2, 2));
    OK(regfit_spec_set_inference(context(), spec, which == POLYNOMIAL || which == INFERENCE));
    return fit(spec, specimen_dataset(which));
}

regfit_stream *specimen_stream(void)
{
    int64_t fold_ids[SPECIMEN_ROWS];
    for (int i = 0; i < SPECIMEN_ROWS; i++)
        fold_ids[i] = i % (SPECIMEN_FOLDS - 1);
    regfit_stream *stream = new_stream(SPECIMEN_COLUMNS, SPECIMEN_FOLDS);
    OK(regfit_stream_add(context(), stream, specimen_dataset(STREAM), fold_ids));
    return stream;
}
