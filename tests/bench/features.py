"""Every public feature, on a small and a large input. Each should be twice as fast as its peer."""

import numpy as np

import model_contests as models
from contest import job
from datasets import (
    collinear,
    dense,
    ill_conditioned,
    nearly_exact,
    row_major,
    sparse,
    strided,
    weighted,
)
from fitting_contests import (
    cross_validation,
    degrees_of_freedom,
    fit,
    l1_bound,
    l1_ratios,
    learning,
    nested,
    path,
    streamed,
)
from regfit import Plan
from search_contests import by_bic, degree_choice, polynomial, searching, stepwise
from specs import (
    bounded,
    elastic_net,
    having,
    lasso,
    ols,
    one_lambda,
    ridge,
    standardized,
    with_factors,
)

GOAL = 2

TALL = dense(400, 24), dense(20000, 120)
LONG = dense(400, 24), dense(150000, 80)
SHORT = dense(200, 24), dense(3000, 60)
SQUARE = dense(60, 50), dense(700, 600)
WIDE = dense(50, 400), dense(300, 6000)
FEW_INPUTS = dense(400, 3), dense(30000, 8)
ONE_INPUT = dense(100, 1), dense(200000, 1)
SUBSETS = dense(200, 15), dense(2000, 36, rho=0.8)
SPARSE_TALL = sparse(1000, 100, per_row=8, relevant=20), sparse(20000, 1500, per_row=20)
SPARSE_WIDE = sparse(200, 1000, per_row=20, relevant=20), sparse(4000, 12000, per_row=30)

PLANS = {
    "holdout": lambda rows: Plan.holdout(0.25),
    "shuffled": lambda rows: Plan.kfold(10),
    "contiguous": lambda rows: Plan.contiguous_kfold(10),
    "repeated": lambda rows: Plan.repeated_kfold(10, 5),
    "grouped": lambda rows: Plan.grouped_kfold(10, np.arange(rows) // 7),
    "time-ordered": lambda rows: Plan.time_ordered(5, gap=10),
    "100-folds": lambda rows: Plan.kfold(100),
    "explicit": lambda rows: Plan.explicit(rows, random_halves(rows)),
}


def random_halves(rows):
    rng = np.random.default_rng(rows)
    return [np.array_split(rng.permutation(rows), 2) for _ in range(10)]


def leave_one_out(make_spec):
    return cross_validation(make_spec, lambda rows: Plan.leave_one_out())


LASSO_CV = cross_validation(lasso)

# A name, the two inputs, the contest, and any changes to the data.
FEATURES = [
    ("ols", LONG, fit(ols)),
    ("ols-row-major", LONG, fit(ols), row_major),
    ("ols-strided", LONG, fit(ols), strided),
    ("ols-weights", LONG, fit(ols), weighted),
    ("ols-collinear", TALL, fit(ols), collinear),
    ("ols-ill-conditioned", TALL, fit(ols), ill_conditioned),
    ("ols-non-negative", TALL, fit(bounded(ols, 0, np.inf))),
    ("ols-square", SQUARE, fit(ols)),
    ("ols-wide", WIDE, fit(ols)),
    ("ols-sparse", SPARSE_TALL, fit(ols)),
    ("ols-sparse-wide", SPARSE_WIDE, fit(ols)),
    ("ols-cv", TALL, cross_validation(ols)),
    ("ols-cv-collinear", TALL, cross_validation(ols), collinear),
    ("ols-cv-ill-conditioned", SHORT, cross_validation(ols), ill_conditioned),
    ("ols-cv-nearly-exact", TALL, cross_validation(ols), nearly_exact),
    ("ols-loo", TALL, leave_one_out(ols)),
    ("ridge", LONG, fit(one_lambda(ridge))),
    ("ridge-wide", WIDE, fit(one_lambda(ridge))),
    ("ridge-sparse", SPARSE_WIDE, fit(one_lambda(ridge))),
    ("ridge-degrees-of-freedom", TALL, degrees_of_freedom),
    ("ridge-path", TALL, path(ridge)),
    ("ridge-cv-standardize", TALL, cross_validation(standardized(ridge))),
    ("ridge-cv-factors", TALL, cross_validation(with_factors(ridge))),
    ("ridge-cv-bounds", TALL, cross_validation(bounded(ridge))),
    ("ridge-cv-wide", WIDE, cross_validation(ridge)),
    ("ridge-cv-wide-standardize", WIDE, cross_validation(standardized(ridge))),
    ("ridge-cv-sparse", SPARSE_WIDE, cross_validation(ridge)),
    ("ridge-loo", TALL, leave_one_out(ridge)),
    ("ridge-loo-weights", TALL, leave_one_out(ridge), weighted, row_major),
    ("ridge-loo-standardize", SHORT, leave_one_out(standardized(ridge))),
    ("lasso", LONG, fit(one_lambda(lasso))),
    ("lasso-wide", WIDE, fit(one_lambda(lasso))),
    ("lasso-sparse", SPARSE_WIDE, fit(one_lambda(lasso))),
    ("lasso-l1-bound", TALL, l1_bound),
    ("lasso-path-sparse", SPARSE_WIDE, path(lasso)),
    ("lasso-cv-automatic-grid", TALL, cross_validation(having(lasso, grid=None))),
    ("lasso-cv-row-major", TALL, LASSO_CV, row_major),
    ("lasso-cv-strided", TALL, LASSO_CV, strided),
    ("lasso-cv-weights", TALL, LASSO_CV, weighted),
    ("lasso-cv-collinear", TALL, LASSO_CV, collinear),
    ("lasso-cv-standardize", TALL, cross_validation(standardized(lasso))),
    ("lasso-cv-bounds", TALL, cross_validation(bounded(lasso))),
    ("lasso-cv-factors", TALL, cross_validation(with_factors(lasso))),
    ("lasso-cv-near-square", SQUARE, LASSO_CV),
    ("lasso-cv-wide-row-major", WIDE, LASSO_CV, row_major),
    ("lasso-cv-wide-standardize", WIDE, cross_validation(standardized(lasso)), weighted),
    ("lasso-cv-sparse-tall", SPARSE_TALL, LASSO_CV),
    ("lasso-cv-csr-standardize", SPARSE_WIDE, cross_validation(standardized(lasso)), row_major),
    *((f"plan-{name}", TALL, cross_validation(lasso, plan)) for name, plan in PLANS.items()),
    ("lasso-loo-weights", SHORT, leave_one_out(lasso), weighted),
    ("lasso-loo-standardize", SHORT, leave_one_out(standardized(lasso))),
    ("lasso-loo-wide", (WIDE[0], dense(150, 2000)), leave_one_out(lasso)),
    ("enet", LONG, fit(one_lambda(elastic_net))),
    ("enet-cv", TALL, cross_validation(elastic_net)),
    ("enet-cv-l1-ratios", TALL, l1_ratios),
    ("enet-cv-sparse", SPARSE_WIDE, cross_validation(elastic_net)),
    ("enet-loo", SHORT, leave_one_out(elastic_net)),
    ("nested-lasso", TALL, nested(lasso)),
    ("nested-forward", TALL, nested(searching(ols))),
    ("learning-curve", TALL, learning(one_lambda(ridge))),
    ("stream-merge", TALL, streamed, row_major),
    ("stream-merge-sparse", (SPARSE_TALL[0], sparse(50000, 300, per_row=10)), streamed, row_major),
    ("polynomial", ONE_INPUT, polynomial(ols, 8)),
    ("polynomial-ridge", FEW_INPUTS, polynomial(one_lambda(ridge), 3)),
    ("polynomial-lasso-cv", FEW_INPUTS, polynomial(lasso, 3)),
    ("polynomial-degree", ONE_INPUT, degree_choice(8)),
    ("forward-ridge", TALL, stepwise(one_lambda(ridge))),
    ("forward-lasso", SHORT, stepwise(one_lambda(lasso))),
    ("forward-loo", SHORT, stepwise(ols, leave_one_out=True)),
    ("forward-wide", WIDE, stepwise(ols)),
    ("forward-sparse", SPARSE_WIDE, stepwise(one_lambda(ridge))),
    ("forward-bic", SHORT, by_bic("forward")),
    ("backward-ridge", TALL, stepwise(one_lambda(ridge), "backward")),
    ("backward-bic", SHORT, by_bic("backward")),
    ("best-subset", SUBSETS, by_bic("best_subset")),
    ("inference", TALL, models.coefficient_tests),
    ("prediction-intervals", TALL, models.prediction_intervals),
    ("predict", LONG, models.prediction()),
    ("predict-row-major", LONG, models.prediction(), row_major),
    ("predict-sparse", SPARSE_WIDE, models.prediction(), row_major),
    ("predict-polynomial", FEW_INPUTS, models.prediction(degree=3)),
    ("predict-row", WIDE, models.row_prediction),
    ("score", LONG, models.score),
    ("save-and-load", WIDE, models.save_and_load),
]

JOBS = [
    job(f"{name}/{size}", source, contest, *changes, goal=GOAL)
    for name, sources, contest, *changes in FEATURES
    for size, source in zip(("small", "large"), sources, strict=True)
]
