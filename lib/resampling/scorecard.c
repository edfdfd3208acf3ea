#include "resampling/scorecard.h"

#include "solvers/tableau.h"

enum { BLOCK_DOUBLES = 32768, MOST_BLOCK_ROWS = 256 };

/* Errors are squares already, so they are divided by a mean before they are squared again. */
void rf_tally_merge(rf_tally *into, const rf_tally *other)
{
    if (other->weight == 0.0)
        return;
    const double weight = into->weight + other->weight, own = into->weight / weight,
                 share = other->weight / weight;
    const double mean = own * into->mean + share * other->mean;
    const double per_mean = mean > 0.0 ? 1.0 / mean : 0.0,
                 apart = (other->mean - into->mean) * per_mean;
    const double mine = into->deviation * per_mean, theirs = other->deviation * per_mean;
    *into = (rf_tally){
        weight, mean,
        mean * sqrt(own * mine * mine + share * theirs * theirs + own * share * apart * apart),
        into->count + other->count, into->scale + other->scale};
}

void rf_tally_residuals(rf_call *call, rf_tally *tallies, size_t width, rf_mat residuals,
                        const double *weights, size_t count)
{
    const rf_arena mark = rf_mark(call);
    double *restrict means = rf_doubles(call, width), *restrict per_mean = rf_doubles(call, width),
                     *restrict spreads = rf_doubles(call, width);
    rf_tally block = {0};
    for (size_t i = 0; i < count; i++) {
        const double *row = rf_row(residuals, i).hi, weight = weights[i];
        for (size_t k = 0; weight > 0.0 && k < width; k++)
            means[k] += weight * row[k] * row[k];
        block.weight += weight;
        block.count += weight > 0.0;
    }
    for (size_t k = 0; k < width; k++)
        per_mean[k] = means[k] > 0.0 ? block.weight / means[k] : 0.0;
    for (size_t i = 0; i < count; i++) {
        const double *row = rf_row(residuals, i).hi, weight = weights[i];
        for (size_t k = 0; weight > 0.0 && k < width; k++) {
            const double apart = row[k] * row[k] * per_mean[k] - 1.0;
            spreads[k] += weight * apart * apart;
        }
    }
    for (size_t k = 0; block.count > 0 && k < width; k++) {
        block.mean = means[k] / block.weight;
        block.deviation = block.mean * sqrt(spreads[k] / block.weight);
        rf_tally_merge(&tallies[k], &block);
    }
    rf_rewind(call, mark);
}

rf_scorecard rf_scorecard_new(rf_call *call, size_t splits, size_t repeats, size_t points)
{
    return (rf_scorecard){splits, repeats, points,
                          rf_allocate_zeros(call, splits, points * sizeof(rf_tally))};
}

void rf_test_on_moments(rf_call *call, const rf_fits *fits, const rf_moments *test,
                        rf_tally *tallies)
{
    const rf_arena mark = rf_mark(call);
    double *sums = RF_NEW(call, double, fits->count), *scales = RF_NEW(call, double, fits->count);
    rf_fits_sum_squares(call, fits, test, sums, scales);
    for (size_t k = 0; k < fits->count; k++)
        tallies[k] = (rf_tally){test->weight.hi, sums[k] / test->weight.hi, 0.0, 1, scales[k]};
    rf_rewind(call, mark);
}

double *rf_row_weights(rf_call *call, const regfit_dataset *data, rf_rows rows)
{
    double *weights = RF_NEW(call, double, rows.count);
    for (size_t i = 0; i < rows.count; i++)
        weights[i] = rf_weight(data, rf_row_at(rows, i));
    return weights;
}

regfit_status rf_test_on_rows(rf_call *call, const rf_fits *fits, const rf_design *design,
                              rf_rows test, rf_tally *tallies)
{
    const rf_arena mark = rf_mark(call);
    if (design->data->storage == RF_STREAM) {
        rf_moments *moments = NULL;
        RF_TRY(rf_accumulate(call, design, &(rf_cells){test, NULL, 1}, true, &moments));
        rf_test_on_moments(call, fits, moments, tallies);
        rf_rewind(call, mark);
        return REGFIT_OK;
    }
    const size_t step =
        rf_min(rf_padded(BLOCK_DOUBLES / (design->features + 1) + 1), MOST_BLOCK_ROWS);
    double spread = 0.0;
    for (size_t first = 0; first < test.count; first += step) {
        const rf_rows rows = {test.index + first, rf_min(step, test.count - first)};
        const double *weights = rf_row_weights(call, design->data, rows);
        rf_tally_residuals(call, tallies, fits->count,
                           rf_fits_residuals(call, fits, design, rows.index, rows.count), weights,
                           rows.count);
        for (size_t i = 0; i < rows.count; i++) {
            const double y = design->data->y[rows.index[i]] - fits->center.hi[fits->features];
            spread += weights[i] * y * y;
        }
        rf_rewind(call, mark);
        RF_TRY(rf_poll(call));
    }
    for (size_t k = 0; k < fits->count; k++) {
        tallies[k].scale = RF_RESIDUAL_SCALE * spread;
        if (isnan(tallies[k].mean) || !isfinite(tallies[k].deviation))
            RF_TRY(rf_dataset_check_x(call->ctx, design->data));
    }
    return REGFIT_OK;
}

bool rf_scorecard_is_imprecise(const rf_scorecard *card)
{
    for (size_t k = 0; k < card->points; k++) {
        double sum = 0.0, scale = 0.0;
        for (size_t s = 0; s < card->splits; s++) {
            const rf_tally *tally = rf_scorecard_row(card, s) + k;
            sum += tally->weight * tally->mean;
            scale += tally->scale;
        }
        if (scale > RF_ERROR_AMPLIFICATION * sum)
            return true;
    }
    return false;
}

/* Over the test sets of one repeat, or over the rows if there is only one set. */
static rf_tally tally_sets(const rf_scorecard *card, size_t repeat, size_t point)
{
    const size_t count = card->splits / card->repeats;
    const rf_tally *first = rf_scorecard_row(card, repeat * count) + point,
                   *last_with_weight = first;
    rf_tally sets = {0};
    for (const rf_tally *set = first; set < first + count * card->points; set += card->points) {
        sets = (rf_tally){sets.weight + set->weight, sets.mean + set->weight * set->mean, 0.0,
                          sets.count + (set->weight > 0.0), sets.scale + set->scale};
        last_with_weight = set->weight > 0.0 ? set : last_with_weight;
    }
    if (sets.count <= 1)
        return *last_with_weight;
    sets.mean /= sets.weight;
    for (const rf_tally *set = first; sets.mean > 0.0 && set < first + count * card->points;
         set += card->points)
        sets.deviation +=
            set->weight * (set->mean / sets.mean - 1.0) * (set->mean / sets.mean - 1.0);
    sets.deviation = sets.mean * sqrt(sets.deviation / sets.weight);
    return sets;
}

regfit_status rf_scorecard_curve(rf_call *call, const rf_scorecard *card, bool keeps_splits,
                                 regfit_curve *curve)
{
    const size_t points = card->points;
    *curve = (regfit_curve){.points = points,
                            .splits = keeps_splits ? card->splits : 0,
                            .positions = RF_ZEROS(call, double, points),
                            .errors = RF_NEW(call, double, points),
                            .standard_errors = RF_NEW(call, double, points),
                            .split_errors =
                                keeps_splits ? RF_NEW(call, double, points * card->splits) : NULL};
    for (size_t k = 0; k < points; k++) {
        rf_tally pooled = {0};
        double spread = 0.0;
        for (size_t repeat = 0; repeat < card->repeats; repeat++) {
            const rf_tally sets = tally_sets(card, repeat, k);
            const double standard_error =
                sets.count > 1 ? sets.deviation / sqrt((double)sets.count - 1.0) : NAN;
            spread = repeat ? hypot(spread, standard_error) : standard_error;
            rf_tally_merge(&pooled, &sets);
        }
        if (pooled.weight == 0.0)
            return RF_INVALID(call->ctx, "the total weight of the rows to test on is zero");
        if (!isfinite(pooled.mean))
            return RF_FAIL(call->ctx, REGFIT_ERROR_NUMERICAL,
                           "the error on the held-out rows is too large for a double");
        const bool is_noise = pooled.mean * pooled.weight < RF_PRECISE_NOISE * pooled.scale;
        curve->errors[k] = is_noise ? 0.0 : pooled.mean;
        curve->standard_errors[k] = is_noise ? 0.0 : spread / sqrt((double)card->repeats);
        for (size_t s = 0; s < curve->splits; s++) {
            const rf_tally *tally = rf_scorecard_row(card, s) + k;
            curve->split_errors[k * card->splits + s] = tally->weight > 0.0 ? tally->mean : NAN;
        }
    }
    return REGFIT_OK;
}
