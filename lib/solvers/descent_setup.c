/* Packing the columns that several training sets share. */
#include "core/random.h"
#include "solvers/descent.h"

#include <float.h>

enum { MASK_COUNT = 1 << RF_LANES, FINGERPRINT_BITS = 34 };

/* Columns are padded with zeros to whole groups, which spares the sweep a hard branch. */
enum { ENTRY_GROUP = 4 };

bool rf_descent_can_share(const rf_weighting *const *sets, size_t count, size_t rows)
{
    for (size_t i = 0; i < rows; i++) {
        double common = 0.0;
        for (size_t s = 0; s < count; s++) {
            if (sets[s]->weights[i] > 0.0 && common > 0.0 && sets[s]->weights[i] != common)
                return false;
            common = rf_larger(common, sets[s]->weights[i]);
        }
    }
    return true;
}

static void make_corrector(rf_call *call, rf_descent *d)
{
    rf_corrector *corrector = &d->corrector;
    rf_entry *entries = RF_NEW(call, rf_entry, (size_t)d->packed.entries + ENTRY_GROUP * d->count);
    corrector->columns = RF_NEW(call, rf_entries, d->count);
    corrector->scales = RF_NEW(call, double, d->count);
    for (size_t c = 0; c < d->count; c++) {
        const rf_packed_column *x = &d->packed.columns[c];
        double norm = 0.0;
        for (size_t s = 0; s < d->sets; s++)
            norm = rf_larger(norm, rf_row(d->norms, c).hi[s]);
        const double scale = corrector->scales[c] = norm > 0.0 ? 1.0 / norm : 0.0;
        const size_t count = (x->count + ENTRY_GROUP - 1) / ENTRY_GROUP * ENTRY_GROUP;
        corrector->columns[c] = (rf_entries){entries, count};
        for (size_t e = 0; e < x->count; e++)
            *entries++ =
                (rf_entry){(float)(x->values[e] * scale), x->rows ? x->rows[e] : (uint32_t)e};
        for (size_t e = x->count; e < count; e++)
            *entries++ = (rf_entry){0.0F, (uint32_t)(e % d->packed.rows)};
    }
    corrector->masks = RF_NEW(call, rf_lanes, MASK_COUNT);
    for (size_t mask = 0; mask < MASK_COUNT; mask++)
        for (size_t s = 0; s < RF_LANES; s++)
            corrector->masks[mask].lane[s] = (float)(mask >> s & 1);
}

rf_descent rf_descent_new(rf_call *call, const rf_design *design, const rf_weighting *const *sets,
                          size_t set_count, const size_t *features, size_t count)
{
    const size_t rows = design->data->rows;
    uint32_t *all_rows = RF_NEW(call, uint32_t, rows);
    rf_descent d = {.sets = set_count,
                    .count = count,
                    .l1 = rf_mat_new(call, count, RF_LANES, false),
                    .l2 = rf_mat_new(call, count, RF_LANES, false),
                    .beta = rf_mat_new(call, count, RF_LANES, false),
                    .all_rows = all_rows,
                    .centered = sets[0]->centered,
                    .norms = rf_mat_new(call, count, RF_LANES, false),
                    .means = rf_mat_new(call, count, RF_LANES, false),
                    .twins = RF_ZEROS(call, uint8_t, count),
                    .corrector = {.rows = rows, .mask_of_row = RF_ZEROS(call, uint8_t, rows)}};
    /* The first set's means are near enough to all the others' to take out what would cancel. */
    rf_weighting shared = *sets[0];
    shared.weights = rf_doubles(call, rows);
    shared.centered = false;
    for (size_t s = 0; s < set_count; s++) {
        d.weights[s] = sets[s]->total;
        d.y_norms[s] = sqrt(sets[s]->square[design->features]);
        for (size_t i = 0; i < rows; i++) {
            all_rows[i] = (uint32_t)i;
            shared.weights[i] = rf_larger(shared.weights[i], sets[s]->weights[i]);
            d.corrector.mask_of_row[i] |= (uint8_t)((sets[s]->weights[i] > 0.0) << s);
        }
        for (size_t c = 0; c < count; c++)
            rf_row(d.norms, c).hi[s] = sqrt(sets[s]->square[features[c]]);
    }
    d.packed = rf_pack(call, design, &shared, features, count);
    make_corrector(call, &d);

    const rf_arena mark = rf_mark(call);
    const rf_mat shares = rf_mat_new(call, rows, RF_LANES, false);
    for (size_t i = 0; d.centered && i < rows; i++)
        for (size_t s = 0; s < set_count; s++)
            rf_row(shares, i).hi[s] =
                (d.corrector.mask_of_row[i] >> s & 1) * d.packed.root_weights[i] / d.weights[s];
    for (size_t c = 0; d.centered && c < count; c++)
        rf_descent_cross(&d, c, shares, rf_row(d.means, c).hi);
    rf_rewind(call, mark);
    return d;
}

static void reassign(double lanes[RF_LANES], const size_t *sources, size_t count)
{
    double old[RF_LANES];
    memcpy(old, lanes, sizeof old);
    for (size_t l = 0; l < RF_LANES; l++)
        lanes[l] = l < count ? old[sources[l]] : 0.0;
}

void rf_descent_reassign(rf_descent *d, const size_t *sources, size_t count)
{
    uint8_t moved[MASK_COUNT] = {0};
    for (size_t bits = 0; bits < MASK_COUNT; bits++)
        for (size_t l = 0; l < count; l++)
            moved[bits] |= (uint8_t)((bits >> sources[l] & 1) << l);
    for (size_t i = 0; i < d->packed.rows; i++)
        d->corrector.mask_of_row[i] = moved[d->corrector.mask_of_row[i]];
    for (size_t c = 0; c < d->count; c++) {
        d->twins[c] = moved[d->twins[c]];
        reassign(rf_row(d->norms, c).hi, sources, count);
        reassign(rf_row(d->means, c).hi, sources, count);
        for (size_t l = count; l < RF_LANES; l++)
            rf_row(d->beta, c).hi[l] = 0.0;
    }
    reassign(d->weights, sources, count);
    reassign(d->y_norms, sources, count);
    d->sets = count;
}

/* The first column with a fingerprint. */
typedef struct original {
    uint64_t print;
    size_t column;
    double ratio;
} original;

static original *look_up(original *table, size_t slots, size_t column, double ratio)
{
    uint64_t print = 0;
    memcpy(&print, &(double){fabs(ratio)}, sizeof print);
    print = (print >> (DBL_MANT_DIG - FINGERPRINT_BITS)) + 1;
    size_t slot = (size_t)rf_random_next(&(rf_random){print}) & (slots - 1);
    while (table[slot].print && table[slot].print != print)
        slot = (slot + 1) & (slots - 1);
    if (!table[slot].print)
        table[slot] = (original){print, column, ratio};
    return &table[slot];
}

/* Interchangeable columns have the same product with a random vector, but for its sign, once that
 * is divided by their penalty. */
void rf_descent_find_twins(rf_call *call, rf_descent *d)
{
    if (d->lower)
        return;
    const rf_arena mark = rf_mark(call);
    const rf_mat probe = rf_mat_new(call, d->packed.rows, RF_LANES, false);
    rf_random random = {0};
    for (size_t i = 0; i < d->packed.rows; i++) {
        const double value = (double)(rf_random_next(&random) >> 11) * 0x1p-53 - 0.5;
        for (size_t s = 0; s < d->sets; s++)
            rf_row(probe, i).hi[s] = value;
    }
    rf_descent_restrict(d, probe);
    const rf_mat products = rf_mat_new(call, d->count, RF_LANES, false);
    for (size_t c = 0; c < d->count; c++)
        rf_descent_cross(d, c, probe, rf_row(products, c).hi);
    const size_t slots = (size_t)4 << ilogb((double)d->count + 1.0);
    original *table = RF_NEW(call, original, slots);
    for (size_t s = 0; s < d->sets; s++) {
        memset(table, 0, slots * sizeof *table);
        for (size_t c = 0; c < d->count; c++) {
            const double l1 = rf_row(d->l1, c).hi[s], ratio = rf_row(products, c).hi[s] / l1;
            if (l1 == 0.0 || rf_row(d->l2, c).hi[s] > 0.0 || rf_row(d->norms, c).hi[s] == 0.0)
                continue;
            const original *first = look_up(table, slots, c, ratio);
            if (first->column == c)
                continue;
            d->twins[c] |= (uint8_t)(1U << s);
            rf_row(d->beta, first->column).hi[s] +=
                rf_row(d->beta, c).hi[s]
                * copysign(l1 / rf_row(d->l1, first->column).hi[s], ratio * first->ratio);
            rf_row(d->beta, c).hi[s] = 0.0;
        }
    }
    rf_rewind(call, mark);
}
