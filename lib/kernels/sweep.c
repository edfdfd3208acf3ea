/* A pass of coordinate descent for RF_LANES problems that share their sparse columns. */
#include "kernels/simd.h"

typedef float lanes __attribute__((vector_size(RF_LANES * sizeof(float)), aligned(4), may_alias));

static float larger(float a, float b)
{
    return a > b ? a : b;
}

static float smaller(float a, float b)
{
    return a < b ? a : b;
}

INLINE void minimise(const rf_sweep *s, size_t c, const float *from, const float *pull,
                     float *restrict out)
{
    const rf_coordinate *x = &s->coordinates[c];
    for (size_t l = 0; l < RF_LANES; l++) {
        const float step = x->keep.lane[l] * from[l] + x->inverse.lane[l] * pull[l] - from[l];
        out[l] =
            larger(from[l] + s->relaxation * (step + x->up.lane[l]),
                   smaller(from[l] + s->relaxation * (step + x->down.lane[l]), x->kink.lane[l]));
    }
    for (size_t l = 0; s->bounds && l < RF_LANES; l++)
        out[l] = smaller(larger(out[l], s->bounds[2 * c].lane[l]), s->bounds[2 * c + 1].lane[l]);
}

void VARIANT(rf_sweep)(const rf_sweep *s)
{
    lanes *residuals = (lanes *)s->residuals, sum = *(lanes *)s->sum;
    const lanes *masks = (const lanes *)s->masks;
    const uint8_t *mask_of_row = s->mask_of_row;
    for (size_t visit = 0; visit < s->count; visit++) {
        const size_t c = s->order ? s->order[visit] : visit;
        const lanes from = *(const lanes *)&s->from[c];
        const rf_entry *first = s->columns[c].entries, *end = first + s->columns[c].count,
                       *e = first;
        const lanes mean = *(const lanes *)&s->coordinates[c].mean;
        if (visit + 1 < s->count) {
            const rf_entries next = s->columns[s->order ? s->order[visit + 1] : visit + 1];
            for (size_t k = 0; next.count >= 4 && k < 4; k++)
                __builtin_prefetch(&residuals[next.entries[k].row]);
        }
        if (s->minimises) {
            lanes a = {0}, b = {0}, d = {0}, f = {0};
            for (; end - e >= 4; e += 4) {
                a += e[0].value * residuals[e[0].row];
                b += e[1].value * residuals[e[1].row];
                d += e[2].value * residuals[e[2].row];
                f += e[3].value * residuals[e[3].row];
            }
            for (; e < end; e++)
                a += e->value * residuals[e->row];
            const lanes pull = ((a + b) + (d + f)) - mean * sum;
            minimise(s, c, (const float *)&from, (const float *)&pull, s->to[c].lane);
        }
        const lanes change = *(const lanes *)&s->to[c] - from;
        sum -= change * mean;
        for (e = first; end - e >= 4; e += 4) {
            UNROLL
            for (size_t k = 0; k < 4; k++) {
                const rf_entry entry = e[k];
                residuals[entry.row] -= entry.value * change * masks[mask_of_row[entry.row]];
            }
        }
        for (; e < end; e++)
            residuals[e->row] -= e->value * change * masks[mask_of_row[e->row]];
    }
    *(lanes *)s->sum = sum;
}
