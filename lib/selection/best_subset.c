/* Branch and bound. A node of the search stands for the sets made of the current one and any of a
 * list of candidates. Its child i adds candidate i and keeps those before it, so no set there has a
 * lower RSS than the one with all of candidates 0 to i. One elimination gives that bound for every
 * child, and it sorts the list as it goes, least useful first, to keep the bounds high. */
#include "selection/best_subset.h"

#include "data/design.h"
#include "selection/remainders.h"
#include "selection/subset_records.h"
#include "solvers/tableau.h"

/* A bound must cover all that its sets can do, so it sets aside only what is rounding error. */
static const double BOUND_AMPLIFICATION = 1e28;

/* Entries of remainders visited between reports of progress: well under a millisecond. */
enum { WORK_PER_REPORT = 1 << 16 };

typedef struct search {
    rf_call *call;
    rf_records records;
    size_t work;
    double done;
} search;

/* Candidate c is unit units[c], and has columns start[c] up to start[c + 1] of the remainders. */
typedef struct node {
    rf_remainders left;
    const size_t *units, *start;
    size_t count, set_size;
} node;

static regfit_status count_work(search *s, size_t work)
{
    s->work += work;
    if (s->work < WORK_PER_REPORT)
        return REGFIT_OK;
    s->work = 0;
    return rf_progress(s->call, s->done);
}

static regfit_status take_down_to(search *s, rf_remainders *left, size_t size)
{
    while (left->size > size) {
        RF_TRY(rf_remainders_take(left, left->size - 1, RF_DEPENDENT_AMPLIFICATION));
        RF_TRY(count_work(s, left->size * left->size + RF_LANES));
    }
    return REGFIT_OK;
}

/* The node with only these of its candidates, in this order. */
static node pick(rf_call *call, const node *from, const size_t *picked, size_t count)
{
    size_t *units = RF_NEW(call, size_t, count), *start = RF_NEW(call, size_t, count + 1);
    size_t *columns = RF_NEW(call, size_t, from->left.size), size = 1;
    columns[0] = 0;
    for (size_t c = 0; c < count; c++) {
        units[c] = from->units[picked[c]];
        start[c] = size;
        for (size_t j = from->start[picked[c]]; j < from->start[picked[c] + 1]; j++)
            columns[size++] = j;
    }
    start[count] = size;
    return (node){rf_remainders_select(call, &from->left, columns, size), units, start, count,
                  from->set_size};
}

/* Offers the current set with these candidates added. */
static regfit_status try_set(search *s, const node *n, const size_t *added, size_t count)
{
    const rf_arena mark = rf_mark(s->call);
    const size_t size = n->set_size + count;
    node set = pick(s->call, n, added, count);
    RF_TRY(take_down_to(s, &set.left, 1));
    if (rf_remainders_least_rss(&set.left) <= s->records.loses_above[size]) {
        const double rss = rf_remainders_rss(&set.left);
        if (!set.left.gram.lo && rf_remainders_terms(&set.left, 0) > RF_ERROR_AMPLIFICATION * rss)
            return RF_IMPRECISE;
        for (size_t c = 0; c < count; c++)
            s->records.current[set.units[c]] = true;
        rf_records_offer(&s->records, size, rss);
        for (size_t c = 0; c < count; c++)
            s->records.current[set.units[c]] = false;
    }
    rf_rewind(s->call, mark);
    return REGFIT_OK;
}

/* Enough of a column to rule out nearly every set that adds one or two candidates, in a few plain
 * operations. `doubt` bounds the error of `square`, and is infinite for a group. */
typedef struct glance {
    double square, cross, doubt;
} glance;

static glance glance_at(const rf_remainders *left, size_t column)
{
    const double square = rf_diagonal(left->gram, column);
    return (glance){square, rf_remainders_cross(left, column),
                    8.0 * rf_remainders_noise(left, column) + 1e-14 * fabs(square)};
}

static glance *glance_at_candidates(rf_call *call, const node *n)
{
    glance *glances = RF_NEW(call, glance, n->count);
    for (size_t c = 0; c < n->count; c++) {
        glances[c] = glance_at(&n->left, n->start[c]);
        if (n->start[c + 1] - n->start[c] > 1)
            glances[c].doubt = INFINITY;
    }
    return glances;
}

/* What regressing out `pivot` leaves of a column that has this product with it. */
static glance glance_after(glance column, glance pivot, double product, double reciprocal)
{
    const double ratio = product * reciprocal;
    return (glance){column.square - ratio * product, column.cross - ratio * pivot.cross,
                    column.doubt + ratio * ratio * pivot.doubt};
}

/* Whether y.square - x.cross^2 / x.square is above `rss` for certain. Never, given a NaN. */
static bool surely_exceeds(glance y, glance x, double rss)
{
    return x.square > x.doubt
           && x.cross * x.cross < (y.square - y.doubt - rss) * x.square - y.square * x.doubt;
}

static regfit_status try_singles(search *s, const node *n)
{
    const glance y = glance_at(&n->left, 0), *glances = glance_at_candidates(s->call, n);
    for (size_t c = n->count; c-- > 0;)
        if (!surely_exceeds(y, glances[c], s->records.loses_above[n->set_size + 1]))
            RF_TRY(try_set(s, n, &c, 1));
    return REGFIT_OK;
}

/* Candidate c with each earlier one. */
static regfit_status try_pairs(search *s, const node *n, const glance *glances, size_t c)
{
    const glance pivot = glances[c];
    const double reciprocal = pivot.square > 16.0 * pivot.doubt ? 1.0 / pivot.square : NAN;
    const double *products = rf_row(n->left.gram, n->start[c]).hi;
    const glance y = glance_after(glance_at(&n->left, 0), pivot, pivot.cross, reciprocal);
    for (size_t other = c; other-- > 0;) {
        const glance x = glance_after(glances[other], pivot, products[n->start[other]], reciprocal);
        if (!surely_exceeds(y, x, s->records.loses_above[n->set_size + 2]))
            RF_TRY(try_set(s, n, (size_t[]){other, c}, 2));
    }
    return count_work(s, c);
}

/* The candidate whose columns lower the RSS least, each by itself. Among equals it is the last
 * unit, so that the set that wins a tie is met first. `owners` has each column's candidate. */
static size_t least_useful(const node *n, const rf_remainders *left, const size_t *owners,
                           double *gains)
{
    const bool is_exact = rf_remainders_rss(left) == 0.0;
    for (size_t j = 1; j < left->size; j++)
        gains[owners[j]] = 0.0;
    for (size_t j = 1; j < left->size && !is_exact; j++) {
        const double square = rf_diagonal(left->gram, j), cross = rf_remainders_cross(left, j);
        if (square > 1.0 / RF_DEPENDENT_AMPLIFICATION)
            gains[owners[j]] += cross * cross / square;
    }
    size_t least = owners[1];
    for (size_t j = 2; j < left->size; j++) {
        const size_t c = owners[j];
        if (gains[c] < gains[least] || (gains[c] == gains[least] && n->units[c] > n->units[least]))
            least = c;
    }
    return least;
}

/* Writes the candidates' new order, and the bound of each child in that order. */
static regfit_status sort_and_bound(search *s, const node *n, size_t *order, double *bounds)
{
    const rf_arena mark = rf_mark(s->call);
    rf_remainders left = rf_remainders_select(s->call, &n->left, NULL, n->left.size);
    size_t *owners = RF_NEW(s->call, size_t, left.size);
    double *gains = RF_NEW(s->call, double, n->count);
    for (size_t c = 0; c < n->count; c++)
        for (size_t j = n->start[c]; j < n->start[c + 1]; j++)
            owners[j] = c;
    for (size_t c = 0; c < n->count; c++) {
        order[c] = least_useful(n, &left, owners, gains);
        /* Once y is used up the remainders no longer matter, and wide data has none. */
        const bool is_exact = c > 0 && bounds[c - 1] == 0.0;
        for (size_t j = left.size - 1; j > 0; j--) {
            if (owners[j] != order[c])
                continue;
            owners[j] = owners[left.size - 1];
            if (is_exact)
                left.size--;
            else
                RF_TRY(rf_remainders_take(&left, j, BOUND_AMPLIFICATION));
        }
        bounds[c] = rf_remainders_least_rss(&left);
        RF_TRY(count_work(s, left.size * left.size));
    }
    rf_rewind(s->call, mark);
    return REGFIT_OK;
}

/* Of the work that is left at a node when child c comes up. Of the sets that add k candidates, k in
 * c + 1 have the last one. Where that is many, the first child has most of those that survive. */
static double expected_share(const node *n, size_t c, size_t largest)
{
    const double with_last = (double)(largest - n->set_size) / (double)(c + 1);
    return c + 1 == n->count && with_last > 0.2 ? 0.9 : rf_smaller(with_last, 0.5);
}

static regfit_status visit(search *s, const node *n, double bound, size_t largest, double share);

// NOLINTNEXTLINE(misc-no-recursion): as deep as the largest size, which the limits keep small
static regfit_status visit_child(search *s, const node *n, size_t c, double bound, size_t largest,
                                 double share)
{
    const rf_arena mark = rf_mark(s->call);
    node child = {rf_remainders_select(s->call, &n->left, NULL, n->start[c + 1]), n->units,
                  n->start, c, n->set_size + 1};
    RF_TRY(take_down_to(s, &child.left, n->start[c]));
    s->records.current[n->units[c]] = true;
    RF_TRY(visit(s, &child, bound, largest, share));
    s->records.current[n->units[c]] = false;
    rf_rewind(s->call, mark);
    return REGFIT_OK;
}

/* The most promising first. `bounds` is NULL if all have the parent's. */
// NOLINTNEXTLINE(misc-no-recursion)
static regfit_status visit_children(search *s, const node *n, const double *bounds, double bound,
                                    size_t largest, double share)
{
    const glance *glances = glance_at_candidates(s->call, n);
    const double end = s->done + share;
    for (size_t c = n->count - 1; c > 0; c--) {
        const double own_share = share * expected_share(n, c, largest);
        const double own_bound = bounds ? bounds[c] : bound;
        s->records.current[n->units[c]] = true;
        const size_t open =
            rf_records_largest_open(&s->records, n->set_size + 1, n->units, c, own_bound, largest);
        s->records.current[n->units[c]] = false;
        if (open > n->set_size + 2)
            RF_TRY(visit_child(s, n, c, own_bound, open, own_share));
        else if (open == n->set_size + 2)
            RF_TRY(try_pairs(s, n, glances, c));
        share -= own_share;
        s->done = end - share;
    }
    return REGFIT_OK;
}

/* Searches the sizes above the node's own, up to `largest`. `share` is its part of the progress. */
// NOLINTNEXTLINE(misc-no-recursion)
static regfit_status visit(search *s, const node *n, double bound, size_t largest, double share)
{
    RF_TRY(try_singles(s, n));
    /* Trying every pair costs less than finding bounds. */
    if (largest <= n->set_size + 2)
        return visit_children(s, n, NULL, bound, largest, share);
    size_t *order = RF_NEW(s->call, size_t, n->count);
    double *bounds = RF_NEW(s->call, double, n->count);
    RF_TRY(sort_and_bound(s, n, order, bounds));
    const node sorted = pick(s->call, n, order, n->count);
    return visit_children(s, &sorted, bounds, bound, largest, share);
}

/* The candidates are the free units, and the forced ones have been regressed out. */
static regfit_status plant_root(search *s, const rf_moments *normal, const rf_units *units,
                                bool precise, node *root)
{
    const size_t count = units->count - units->forced_count, total = units->start[units->count];
    size_t *candidates = RF_NEW(s->call, size_t, count),
           *start = RF_NEW(s->call, size_t, count + 1);
    size_t *features = RF_NEW(s->call, size_t, total), free_end = 0, forced_start = total;
    for (size_t u = 0, c = 0; u < units->count; u++) {
        if (!units->is_forced[u]) {
            candidates[c] = u;
            start[c++] = free_end + 1;
        }
        for (size_t k = units->start[u]; k < units->start[u + 1]; k++)
            features[units->is_forced[u] ? --forced_start : free_end++] = units->features[k];
    }
    start[count] = free_end + 1;
    *root = (node){rf_remainders_new(s->call, normal, features, total, precise), candidates, start,
                   count, 0};
    return take_down_to(s, &root->left, start[count]);
}

static regfit_status run_search(rf_call *call, const rf_moments *normal, const rf_units *units,
                                size_t largest, bool precise, bool *is_in)
{
    search s = {.call = call, .records = rf_records_new(call, units, largest)};
    if (largest > 0) {
        node root;
        RF_TRY(plant_root(&s, normal, units, precise, &root));
        /* The first set of each size wins any tie, so it ends the search at once if it fits
         * exactly. */
        const size_t *first = rf_sequence(call, 0, largest);
        for (size_t size = 1; size <= largest; size++)
            RF_TRY(try_set(&s, &root, first, size));
        RF_TRY(visit(&s, &root, 0.0, largest, 1.0));
    }
    memcpy(is_in, s.records.sets, (largest + 1) * units->count);
    return rf_progress(call, 1.0);
}

regfit_status rf_best_subsets(rf_call *call, const rf_moments *normal, const rf_units *units,
                              size_t largest, bool *is_in)
{
    RF_TRY(rf_best_subsets_check_rows(call->ctx, units, largest, normal->rows));
    const rf_arena mark = rf_mark(call);
    const size_t added = largest - units->forced_count;
    regfit_status status = run_search(call, normal, units, added, false, is_in);
    rf_rewind(call, mark);
    if (status == RF_IMPRECISE)
        status = run_search(call, normal, units, added, true, is_in);
    rf_rewind(call, mark);
    return status;
}
