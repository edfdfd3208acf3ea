/* Reads a saved model of two inputs from stdin, and prints one prediction exactly. */
#include <regfit.h>
#include <stdio.h>

int main(void)
{
    static unsigned char saved[1 << 16];
    const size_t size = fread(saved, 1, sizeof saved, stdin);
    const double inputs[] = {0.5, -1.25};
    regfit_model *model = NULL;
    double prediction = 0;
    const int failed = regfit_model_load(NULL, saved, size, &model)
                       || regfit_model_predict_row(NULL, model, inputs, 2, &prediction);
    regfit_model_free(model);
    return failed || printf("%a", prediction) < 0;
}
