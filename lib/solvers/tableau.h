/* A Gram matrix G, swept on a set A of active columns. With I the others, it holds
 *
 *     T = [ -inv(G_AA)          inv(G_AA) G_AI             ]
 *         [  G_IA inv(G_AA)     G_II - G_IA inv(G_AA) G_AI ]
 *
 * so an inactive column shows its regression on the active ones, and what that leaves of it. One
 * pivot moves a column in or out. Pivots are rank-one updates, which wait until there are enough
 * for a matrix product. */
#ifndef RF_SOLVERS_TABLEAU_H
#define RF_SOLVERS_TABLEAU_H

#include "kernels/linear.h"

/* A column's amplification is the factor by which its pivot magnifies relative errors in G. Up to
 * the first of these, plain precision leaves a fit 13 digits; up to the second, it leaves an error
 * estimate 11. At the third the column lies within 1e-12 of the span of the others, closer than
 * rounded data can mean to, and counts as dependent. */
#define RF_FIT_AMPLIFICATION 1e3
#define RF_ERROR_AMPLIFICATION 1e5
#define RF_DEPENDENT_AMPLIFICATION 1e24

enum { RF_PIVOTS_PER_POLL = 32 };

/* T = S (base + diag(extra) - pending' weighted) S, where S = diag(scale). */
typedef struct rf_tableau {
    size_t size;
    bool precise;
    bool is_brief; /* a plain fork, which is well-conditioned and takes few pivots */
    rf_mat base;   /* `storage`, or a borrowed matrix until the first write */
    rf_mat storage, pending, weighted;
    size_t pending_count, pending_capacity;
    rf_vec scale, extra;
    double *square;        /* the diagonal of G */
    double *active_square; /* the same, but 0 for inactive columns */
    rf_vec column;         /* the last one fetched */
    rf_vec work;
} rf_tableau;

/* Room for up to `capacity` columns. */
rf_tableau rf_tableau_new(rf_call *call, size_t capacity, bool precise);

/* Starts afresh from G = gram + diag(ridge), with nothing active. `ridge` may be NULL. The Gram is
 * borrowed, and may be more precise than the tableau. */
void rf_tableau_reset(rf_tableau *t, rf_mat gram, size_t size, const double *ridge);

/* Makes `t` a copy of a settled tableau, whose matrix it borrows. */
void rf_tableau_fork(rf_tableau *t, const rf_tableau *parent);

/* Makes `base` the lower triangle of T itself. */
void rf_tableau_settle(rf_tableau *t);

static inline bool rf_tableau_is_active(const rf_tableau *t, size_t j)
{
    return t->active_square[j] > 0.0;
}

/* Puts column q of T in `column`, and returns its diagonal entry. */
rf_dd rf_tableau_fetch(rf_tableau *t, size_t q);

/* Of the inactive column just fetched. Infinite if nothing is left of it. */
double rf_tableau_amplification(const rf_tableau *t, size_t q);

/* Moves the column just fetched in or out. */
void rf_tableau_pivot(rf_tableau *t, size_t q);

/* Adds to the diagonal of G at an inactive column. */
void rf_tableau_add_ridge(rf_tableau *t, size_t q, double amount);

/* T -= factor z z', where there has been no pivot since T was settled or forked. */
void rf_tableau_update(rf_tableau *t, rf_vec z, rf_dd factor);

/* Gives inactive columns, or new ones that bring the size up to `size`, other contents. Column c of
 * `products` is the new column slots[c] of G, and is destroyed. */
void rf_tableau_replace(rf_call *call, rf_tableau *t, size_t size, const size_t *slots,
                        size_t count, rf_mat products);

/* out = T x */
void rf_tableau_apply(rf_tableau *t, rf_vec out, rf_vec x);

#endif
