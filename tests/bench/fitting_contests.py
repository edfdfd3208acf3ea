"""Contests of fitting and validating, through the handles that reach the whole library."""

from dataclasses import replace

import numpy as np
from sklearn.model_selection import learning_curve

import equivalents
import floors
import regfit
import specs
import splits
from checks import (
    dataset,
    mean_squared_error,
    require,
    require_close,
    require_cross_validated,
    require_optimal,
    require_optimal_path,
    require_pooled,
    train_and_test,
)
from contest import Contest, checked
from peers import in_python
from regfit import Plan, Spec
from subset_checks import split_scorer
from workloads import fold_ids

STREAM_BLOCKS = 10


def ten_folds(rows):
    return Plan.fold_ids(fold_ids(rows))


def fit(make_spec):
    def contest(data):
        spec = make_spec(data)
        ours = checked(
            lambda: spec.fit(dataset(data)), lambda model: require_optimal(spec, data, model)
        )
        peers = equivalents.single_fit(spec, data)
        return Contest(data.label, ours, peers, floors.fits(spec, data.x))

    return contest


def path(make_spec):
    def contest(data):
        spec = make_spec(data)
        ours = checked(
            lambda: spec.fit_path(dataset(data)),
            lambda path: require_optimal_path(spec, data, path.intercepts, path.coefficients),
        )
        return Contest(data.label, ours, equivalents.path(spec, data), floors.fits(spec, data.x))

    return contest


def cross_validation(make_spec, make_plan=ten_folds):
    def contest(data):
        spec, rows = make_spec(data), len(data.y)
        held_out = splits.of_plan(make_plan(rows), rows)
        ours = checked(
            lambda: spec.fit_cv(dataset(data), make_plan(rows)),
            lambda result: require_cross_validated(spec, data, held_out, *result),
        )
        peers = equivalents.cross_validation(spec, data, held_out)
        return Contest(data.label, ours, peers, floors.fits(spec, data.x, len(held_out)))

    return contest


def l1_ratios(data):
    spec = replace(specs.elastic_net(data), l1_ratios=[1.0, 0.9, 0.5, 0.1])
    held_out = splits.of_fold_ids(fold_ids(len(data.y)))

    def tune(spec):
        return spec.fit_cv(dataset(data), ten_folds(len(data.y)))

    def check(result):
        model, curve = result
        chosen = replace(spec, l1_ratios=model.l1_ratio)
        inner = tune(chosen)[1]
        require_cross_validated(chosen, data, held_out, model, inner)
        require_close("the lowest error", curve.errors.min(), inner.error)

    peers = [equivalents.fitting(equivalents.tuned_estimator(spec, cv=10), data)]
    return Contest(data.label, checked(lambda: tune(spec), check), peers, floors.gram(data.x))


def l1_bound(data):
    spec = Spec("lasso", l1_bound=2.0)

    def check(model):
        require_optimal(spec, data, model)
        require_close("the l1 norm", np.abs(model.coefficients).sum(), spec.l1_bound)

    ours = checked(lambda: spec.fit(dataset(data)), check)
    return Contest(data.label, ours, [], floors.fits(spec, data.x))


def degrees_of_freedom(data):
    spec = Spec("ridge", degrees_of_freedom=data.x.shape[1] / 2)

    def check(model):
        require_optimal(spec, data, model)
        spectrum = np.linalg.eigvalsh(len(data.y) * np.cov(data.x.T, ddof=0))
        trace = np.sum(spectrum / (spectrum + model.lambda_))
        require_close("the hat matrix's trace", trace, spec.degrees_of_freedom)

    ours = checked(lambda: spec.fit(dataset(data)), check)
    return Contest(data.label, ours, [], floors.fits(spec, data.x))


def nested(make_spec, folds=5):
    def contest(data):
        spec, plan = make_spec(data), Plan.contiguous_kfold(folds)
        held_out = splits.of_plan(plan, len(data.y))

        def check(curve):
            require_pooled(data, held_out, curve.errors, curve.split_errors)
            train, test = train_and_test(data, held_out[1])
            model, _ = spec.fit_cv(dataset(train), plan)
            require_close("split 1", curve.split_errors[0, 1], mean_squared_error(model, test))

        ours = checked(lambda: spec.cv_error(dataset(data), plan), check)
        search = equivalents.selector if spec.search else equivalents.tuned_estimator
        peers = [equivalents.scoring(search(spec, folds), data, folds)]
        return Contest(data.label, ours, peers, floors.fits(spec, data.x, folds * folds))

    return contest


def learning(make_spec, folds=5):
    """The last size is the whole training set, whose error is that of plain cross-validation."""

    def contest(data):
        data = data.rows(slice(len(data.y) - len(data.y) % folds))
        spec, plan = make_spec(data), Plan.contiguous_kfold(folds)
        sizes = np.arange(1, 11) * (len(data.y) // folds * (folds - 1)) // 10

        def check(curve):
            error_of = split_scorer(data, splits.of_plan(plan, len(data.y)), spec.lambda_ or 0)
            require_close("the last error", curve.errors[-1], error_of(range(data.x.shape[1])))
            require(curve.errors[0] > curve.errors[-1], "more rows did not help")

        options = {"train_sizes": sizes, "cv": folds, "scoring": equivalents.SCORING}
        model = equivalents.estimator(spec)
        peer = in_python(lambda: learning_curve(model, data.x, data.y, shuffle=True, **options))
        ours = checked(lambda: spec.learning_curve(dataset(data), plan, sizes, trials=1), check)
        return Contest(data.label, ours, [peer], floors.gram(data.x, folds * len(sizes)))

    return contest


def streamed(data):
    """A stream for each block, saved, loaded and merged, as the workers of a cluster would."""
    spec, ids = specs.lasso(data), fold_ids(len(data.y))
    edges = np.linspace(0, len(ids), STREAM_BLOCKS + 1).astype(int)
    blocks = [(data.rows(rows), ids[rows]) for rows in map(slice, edges, edges[1:])]

    def reduce():
        total = regfit.Stream(data.x.shape[1], folds=10)
        for block, block_ids in blocks:
            part = regfit.Stream(data.x.shape[1], folds=10)
            part.add(dataset(block), fold_ids=block_ids)
            total.merge(regfit.Stream.from_bytes(part.to_bytes()))
        return spec.fit_cv(total)

    held_out = splits.of_fold_ids(ids)
    ours = checked(reduce, lambda result: require_cross_validated(spec, data, held_out, *result))
    peers = equivalents.cross_validation(spec, data, held_out)
    return Contest(data.label, ours, peers, floors.gram(data.x))
