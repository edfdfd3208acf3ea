#include "options/catalog.h"

#include <regfit.h>

const choice METHODS[] = {{"ols", REGFIT_OLS},
                          {"ridge", REGFIT_RIDGE},
                          {"lasso", REGFIT_LASSO},
                          {"elastic-net", REGFIT_ELASTIC_NET},
                          {0}};
const choice LAMBDA_SCALES[] = {{"sum", REGFIT_SCALE_SUM}, {"mean", REGFIT_SCALE_MEAN}, {0}};
const choice SEARCHES[] = {{"forward", REGFIT_SEARCH_FORWARD},
                           {"backward", REGFIT_SEARCH_BACKWARD},
                           {"best", REGFIT_SEARCH_BEST_SUBSET},
                           {0}};
const choice CRITERIA[] = {{"cv", REGFIT_CRITERION_CV},
                           {"cp", REGFIT_CRITERION_CP},
                           {"aic", REGFIT_CRITERION_AIC},
                           {"bic", REGFIT_CRITERION_BIC},
                           {0}};
static const choice STOPS[] = {
    {"no-gain", REGFIT_STOP_NO_GAIN}, {"minimum", REGFIT_STOP_MINIMUM}, {0}};
static const choice DELIMITERS[] = {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'},
                                    {"pipe", '|'},  {"space", ' '},     {0}};
static const choice DECIMAL_MARKS[] = {{"point", '.'}, {"comma", ','}, {0}};

const char *choice_word(const choice *choices, int value)
{
    while (choices->word && choices->value != value)
        choices++;
    return choices->word;
}

const command_entry COMMANDS[COMMAND_COUNT] = {
    {"fit", "FILE --target NAME", "fit one model",
     "houses.csv --target price --model ridge --lambda 10"},
    {"cv", "FILE --target NAME", "choose lambda; without --model, compare the models",
     "houses.csv --target price --model lasso --save price.model --plot cv.svg"},
    {"select", "FILE --target NAME", "choose columns, and report the nested error",
     "houses.csv --target price --direction backward --group street"},
    {"curve learning", "FILE --target NAME", "error against the number of training rows",
     "houses.csv --target price --plot learning.svg"},
    {"curve degree", "FILE --target NAME", "error against polynomial degree",
     "houses.csv --target price --use area --degree 8"},
    {"curve path", "FILE --target NAME", "coefficients against lambda",
     "houses.csv --target price --plot path.svg"},
    {"predict", "MODEL FILE", "write the file's rows with a prediction for each",
     "price.model new.csv > predicted.csv"},
    {"show", "MODEL", "print a saved model's report", "price.model --json"},
};

enum {
    FIT = 1 << COMMAND_FIT,
    CV = 1 << COMMAND_CV,
    SELECT = 1 << COMMAND_SELECT,
    LEARNING = 1 << COMMAND_LEARNING,
    DEGREE = 1 << COMMAND_DEGREE,
    PATH = 1 << COMMAND_PATH,
    PREDICT = 1 << COMMAND_PREDICT,
    SHOW = 1 << COMMAND_SHOW,
    MODELS = FIT | CV | SELECT | DEGREE,
    VALIDATES = MODELS | LEARNING,
    TRAINS = VALIDATES | PATH,
    READS = TRAINS | PREDICT
};

#define AT(member, type, takers) \
    .offset = offsetof(options, member), .kind = OPTION_##type, .commands = (takers)

static const option_entry COLUMN_OPTIONS[] = {
    {"target", "NAME", "the column to predict", AT(target, TEXT, TRAINS)},
    {"use", "A,B,...", "fit on these columns only", AT(use, COLUMNS, TRAINS)},
    {"ignore", "A,B,...", "leave these columns out", AT(ignore, COLUMNS, TRAINS)},
    {"categorical", "A,B,...", "read these columns as categories, exactly as written",
     AT(categorical, COLUMNS, TRAINS)},
    {"weight", "NAME", "the column of row weights", AT(weight, TEXT, TRAINS)},
    {0}};

static const option_entry MODEL_OPTIONS[] = {
    {"model", "M", "ols, ridge, lasso or elastic-net", AT(method, CHOICE, TRAINS),
     .choices = METHODS},
    {"lambda", "L[,L...]", "the penalty, or the values to try", AT(lambdas, NUMBERS, TRAINS)},
    {"lambda-scale", "S", "sum (default), or mean for scikit-learn's alpha",
     AT(lambda_scale, CHOICE, TRAINS), .choices = LAMBDA_SCALES},
    {"l1-ratio", "A[,A...]", "the elastic net's share of LASSO (0.5), or those to try",
     AT(l1_ratios, NUMBERS, TRAINS)},
    {"no-standardize", NULL, "penalise in the columns' own units, not in their SDs",
     AT(no_standardize, FLAG, TRAINS)},
    {"no-intercept", NULL, "fit through the origin", AT(no_intercept, FLAG, TRAINS)},
    {"degree", "D", "polynomial degree; for curve degree, the highest",
     AT(degree, COUNT, TRAINS - SELECT), .least = 1},
    {"no-interactions", NULL, "powers of single columns only",
     AT(no_interactions, FLAG, TRAINS - SELECT)},
    {0}};

static const option_entry PLAN_OPTIONS[] = {
    {"folds", "K", "the number of folds (10)", AT(folds, COUNT, VALIDATES), .least = 2},
    {"repeats", "R", "repeat K-fold with new shuffles", AT(repeats, COUNT, VALIDATES), .least = 1},
    {"loo", NULL, "leave one row out at a time", AT(leave_one_out, FLAG, VALIDATES)},
    {"holdout", "FRACTION", "test on one random part of the rows",
     AT(holdout, FRACTION, VALIDATES)},
    {"group", "NAME", "keep rows that agree in this column in one fold",
     AT(group, TEXT, VALIDATES)},
    {"fold-column", "NAME", "take each row's fold from this column",
     AT(fold_column, TEXT, VALIDATES)},
    {"time-order", NULL, "the rows are in time order: train only on the past",
     AT(time_order, FLAG, VALIDATES)},
    {"gap", "ROWS", "rows to skip between past and future (0)", AT(gap, COUNT, VALIDATES)},
    {"seed", "N", "for shuffling (1)", AT(seed, SEED, VALIDATES)},
    {"one-se", NULL, "take the simplest model within one standard error",
     AT(one_se, FLAG, VALIDATES - FIT)},
    {"nested", NULL, "report the error of choosing afresh in each fold",
     AT(nested, FLAG, CV | DEGREE)},
    {"trials", "N", "draws of each size for a learning curve (5)", AT(trials, COUNT, LEARNING),
     .least = 1},
    {"test", "FILE", "also score the model on this file", AT(test, TEXT, MODELS)},
    {0}};

static const option_entry SELECTION_OPTIONS[] = {
    {"direction", "D", "forward (default), backward or best", AT(search, CHOICE, SELECT),
     .choices = SEARCHES},
    {"criterion", "C", "cv (default), cp, aic or bic", AT(criterion, CHOICE, SELECT),
     .choices = CRITERIA},
    {"stop", "RULE", "no-gain (default), or minimum of the whole trace", AT(stop, CHOICE, SELECT),
     .choices = STOPS},
    {"size", "N", "select exactly this many columns", AT(size, COUNT, SELECT), .least = 1},
    {"keep", "A,B,...", "always select these columns", AT(keep, COLUMNS, SELECT)},
    {0}};

static const option_entry FILE_OPTIONS[] = {
    {"delimiter", "D", "comma, semicolon, tab, pipe or space (found)",
     AT(style.delimiter, CHARACTER, READS), .choices = DELIMITERS},
    {"decimal", "MARK", "point or comma (found)", AT(style.decimal, CHARACTER, READS),
     .choices = DECIMAL_MARKS},
    {"skip", "LINES", "lines above the header (found)", AT(style.skip, COUNT, READS)},
    {"encoding", "NAME", "such as windows-1252 or utf-16 (UTF-8)", AT(style.encoding, TEXT, READS)},
    {"missing", "A,B,...", "what marks a missing value, in place of NA, NaN and the like",
     AT(style.missing, TEXT, READS)},
    {"allow-unseen", NULL, "predict NA for a category that the model has not seen",
     AT(allow_unseen, FLAG, PREDICT)},
    {"memory", "SIZE", "stream rows that need more, such as 500M (a third of memory)",
     AT(memory, BYTES, TRAINS)},
    {"threads", "N", "use at most this many (all CPUs)", AT(threads, COUNT, READS), .least = 1},
    {0}};

static const option_entry RESULT_OPTIONS[] = {
    {"save", "MODEL", "write the model, for predict or for a C program", AT(save, TEXT, MODELS)},
    {"plot", "FILE.svg", "draw the curve", AT(plot, TEXT, (TRAINS - FIT) | SHOW)},
    {"json", NULL, "print the report as JSON", AT(json, FLAG, TRAINS | SHOW)},
    {"output", "FILE", "write the predictions here", AT(output, TEXT, PREDICT)},
    {0}};

const option_group OPTION_GROUPS[] = {{"Columns", COLUMN_OPTIONS},
                                      {"Model", MODEL_OPTIONS},
                                      {"Validation", PLAN_OPTIONS},
                                      {"Selection", SELECTION_OPTIONS},
                                      {"Reading", FILE_OPTIONS},
                                      {"Results", RESULT_OPTIONS},
                                      {0}};
