"""Contests of searching for features and for a polynomial's degree."""

from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import PolynomialFeatures

import equivalents
import floors
import splits
from checks import (
    dataset,
    refit_errors,
    require_close,
    require_cross_validated,
    require_optimal,
    require_pooled,
)
from contest import Contest, checked
from fitting_contests import ten_folds
from regfit import Plan, Spec
from subset_checks import (
    leave_one_out_scorer,
    require_greedy,
    require_no_better_swap,
    split_scorer,
    training_scorer,
)
from workloads import fold_ids

STEPS = 10
RIVALS = 20  # how many columns that a search never moved are tried in its check


def searching(make_spec, direction="forward"):
    def spec(data):
        size = STEPS if direction == "forward" else data.x.shape[1] - STEPS
        return replace(make_spec(data), search=direction, stop="at_size", size=size)

    return spec


def stepwise(make_spec, direction="forward", leave_one_out=False):
    def contest(data):
        spec, rows = searching(make_spec, direction)(data), len(data.y)
        ids = fold_ids(rows, rows if leave_one_out else 10)
        held_out = splits.of_fold_ids(ids)
        plan = Plan.leave_one_out() if leave_one_out else ten_folds(rows)

        def check(curve):
            if spec.method == "lasso":
                return _require_last_error(make_spec(data), data, held_out, curve)
            scorer = partial(split_scorer, splits=held_out, penalty=spec.lambda_ or 0)
            scorer = leave_one_out_scorer if leave_one_out else scorer
            return require_greedy(scorer, spec, data, curve.order, curve.errors, RIVALS)

        ours = checked(lambda: spec.fit_cv(dataset(data), plan)[1], check)
        peers = equivalents.selection(spec, data, ids)
        return Contest(data.label, ours, peers, floors.fits(spec, data.x, 10))

    return contest


def _require_last_error(plain_spec, data, held_out, curve):
    chosen = data.dense_columns(curve.subsets[-1])
    errors = [refit_errors(plain_spec, [plain_spec.lambda_], chosen, split) for split in held_out]
    require_pooled(data, held_out, curve.errors[-1], np.concatenate(errors))


def by_bic(search):
    """The whole trace by training error, which is what leaps does."""

    def contest(data):
        spec = Spec("ols", search=search, criterion="bic", stop="minimum")

        def check(curve):
            if search == "best_subset":
                require_no_better_swap(data, curve.subsets, curve.training_errors)
            else:
                order, errors = curve.order, curve.training_errors
                require_greedy(training_scorer, spec, data, order, errors, RIVALS)

        ours = checked(lambda: spec.fit_cv(dataset(data))[1], check)
        return Contest(data.label, ours, equivalents.leaps(spec, data), floors.gram(data.x))

    return contest


def expanded(data, degree):
    return replace(data, x=PolynomialFeatures(degree, include_bias=False).fit_transform(data.x))


def polynomial_pipeline(degree, model):
    return Pipeline([("powers", PolynomialFeatures(degree, include_bias=False)), ("fit", model)])


def polynomial(make_spec, degree):
    """One fit, or a choice of lambda if the spec has a grid."""

    def contest(data):
        features = expanded(data, degree)
        plain = make_spec(features)
        spec, ids = replace(plain, degrees=degree), fold_ids(len(data.y))
        if spec.grid is None:
            model = equivalents.estimator(plain)
            ours = checked(
                lambda: spec.fit(dataset(data)), partial(require_optimal, plain, features)
            )
        else:
            model = equivalents.tuned_estimator(plain, PredefinedSplit(ids))
            check = partial(require_cross_validated, plain, features, splits.of_fold_ids(ids))
            ours = checked(
                lambda: spec.fit_cv(dataset(data), Plan.fold_ids(ids)), lambda fit: check(*fit)
            )
        peers = [equivalents.fitting(polynomial_pipeline(degree, model), data)]
        work = replace(floors.gram(features.x), bytes=data.x.nbytes)
        return Contest(data.label, ours, peers, work)

    return contest


def degree_choice(highest):
    def contest(data):
        spec, ids = Spec("ols", degrees=(1, highest)), fold_ids(len(data.y))
        features = expanded(data, highest)

        def check(curve):
            basis = np.linalg.qr(features.x - features.x.mean(axis=0))[0]
            error_of = split_scorer(replace(data, x=basis), splits.of_fold_ids(ids))
            counts = [expanded(data.rows([0]), d).x.size for d in range(1, highest + 1)]
            require_close("the curve", curve.errors, [error_of(range(k)) for k in counts])

        search = GridSearchCV(
            polynomial_pipeline(1, equivalents.estimator(spec)),
            {"powers__degree": range(1, highest + 1)},
            scoring=equivalents.SCORING,
            cv=PredefinedSplit(ids),
        )
        ours = checked(lambda: spec.fit_cv(dataset(data), Plan.fold_ids(ids))[1], check)
        work = replace(floors.gram(features.x), bytes=data.x.nbytes)
        return Contest(data.label, ours, [equivalents.fitting(search, data)], work)

    return contest
