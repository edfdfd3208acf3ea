"""The jobs that have speed goals. Our side is the whole call of a Python estimator."""

from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.model_selection import LeaveOneOut, PredefinedSplit

import equivalents
import floors
import regfit
import specs
import splits
from checks import Optimality, require_cross_validated, require_optimal, require_optimal_path
from contest import Contest, Timing, checked, job
from datasets import centred, dense, sparse
from peers import Peer, in_python
from programs import least_squares
from subset_checks import require_greedy, split_scorer
from workloads import fold_ids

# A fit in C is too short to time from Python, so this many are timed together.
C_REPEATS = 200


def tuned_estimator(spec, cv):
    if spec.method == "ridge":
        return regfit.RidgeCV(spec.grid, cv=cv)
    if spec.method == "lasso":
        return regfit.LassoCV(alphas=spec.grid, cv=cv)
    return regfit.ElasticNetCV(alphas=spec.grid, l1_ratio=spec.l1_ratios, cv=cv)


def cross_validation(make_spec, folds=10):
    """`folds` of None is leave-one-out."""

    def contest(data):
        spec, rows = make_spec(data), len(data.y)
        ids = fold_ids(rows, folds or rows)
        cv = PredefinedSplit(ids) if folds else LeaveOneOut()
        held_out = splits.of_fold_ids(ids)
        ours = checked(
            lambda: tuned_estimator(spec, cv).fit(data.x, data.y),
            lambda fit: require_cross_validated(spec, data, held_out, fit.model_, fit.curve_),
        )
        peers = equivalents.cross_validation(spec, data, held_out)
        return Contest(data.label, ours, peers, floors.fits(spec, data.x, len(held_out)))

    return contest


def lasso_path(data):
    spec = replace(specs.lasso(data), intercept=False)
    ours = checked(
        lambda: regfit.lasso_path(data.x, data.y, alphas=spec.grid),
        lambda path: require_optimal_path(spec, data, 0 * spec.grid, path[1].T),
    )
    return Contest(data.label, ours, equivalents.path(spec, data), floors.fits(spec, data.x))


def ols(data):
    spec = specs.ols(data)
    ours = checked(
        lambda: regfit.LinearRegression().fit(data.x, data.y),
        lambda fit: require_optimal(spec, data, fit.model_),
    )
    return Contest(data.label, ours, equivalents.single_fit(spec, data), floors.gram(data.x))


def ols_in_c(data):
    design = np.asfortranarray(np.column_stack([np.ones(len(data.y)), data.x]))
    conditions = Optimality(specs.ols(data), data)

    def fits(library):
        return lambda: least_squares(library, design, data.y, C_REPEATS)[0]

    def ours(budget):
        batch = checked(fits("regfit"), lambda fit: conditions.require(0, fit[0], fit[1:]))(budget)
        return Timing(batch.seconds / C_REPEATS, batch.peak_bytes)

    def peer(name, library):
        return Peer(name, lambda budget: in_python(fits(library)).seconds(budget) / C_REPEATS)

    peers = [peer("LAPACK dgels", "lapack"), peer("GSL", "gsl")]
    return Contest(f"{data.label}, in C", ours, peers, floors.gram(data.x))


def selection(direction, size):
    def contest(data):
        spec = regfit.Spec("ols", search=direction, size=size)
        ids = fold_ids(len(data.y))
        cv = PredefinedSplit(ids)

        def select():
            return regfit.SequentialFeatureSelector(
                regfit.LinearRegression(), n_features_to_select=size, direction=direction, cv=cv
            ).fit(data.x, data.y)

        def check(fit):
            scorer = partial(split_scorer, splits=splits.of_fold_ids(ids))
            require_greedy(scorer, spec, data, fit.order_, fit.cv_error_, rivals=data.x.shape[1])

        peers = equivalents.selection(spec, data, ids)
        return Contest(data.label, checked(select, check), peers, floors.gram(data.x))

    return contest


LASSO_CV = cross_validation(specs.lasso)
RIDGE_LOO = cross_validation(specs.ridge, folds=None)

JOBS = [
    job("lasso-cv-small", dense(500, 20), LASSO_CV, goal=30),
    job("lasso-cv-tall", dense(200000, 100), LASSO_CV, goal=50),
    job("lasso-cv-square", dense(10000, 1000, relevant=50), LASSO_CV, goal=8),
    job("lasso-cv-corr", dense(5000, 500, rho=0.98), LASSO_CV, goal=20),
    job("lasso-cv-wide", dense(500, 20000), LASSO_CV, goal=10),
    job("enet-cv-wide", dense(500, 20000), cross_validation(specs.elastic_net), goal=5),
    job("lasso-cv-sparse", sparse(20000, 50000), LASSO_CV, goal=3),
    job("lasso-loo", dense(2000, 100), cross_validation(specs.lasso, folds=None), goal=100),
    job("lasso-path-tall", dense(200000, 100), lasso_path, centred, goal=2.5),
    job("lasso-path-wide", dense(500, 20000), lasso_path, centred, goal=4),
    job("ridge-cv-tall", dense(100000, 200), cross_validation(specs.ridge), goal=100),
    job("ridge-loo-tall", dense(100000, 200), RIDGE_LOO, goal=40),
    job("ridge-loo-wide", dense(1000, 20000), RIDGE_LOO, goal=2),
    job("ols-tall", dense(1000000, 50), ols, goal=15),
    job("ols-small", dense(200, 10), ols_in_c, goal=2),
    job("forward-cv", dense(5000, 100), selection("forward", 20), goal=10000),
    job("backward-cv", dense(2000, 50), selection("backward", 10), goal=10000),
]
