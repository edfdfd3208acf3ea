"""The cost of the Python layer: whole calls on an input so small that little else remains."""

from dataclasses import replace

from sklearn.linear_model import LinearRegression

import equivalents
import floors
import regfit
import specs
import splits
from checks import require_close, require_cross_validated, require_optimal
from contest import Contest, checked, job
from datasets import Inputs, dense
from headline import ols, tuned_estimator
from peers import in_python
from workloads import fold_ids


def tiny(inputs):
    return dense(20, 3)(Inputs(inputs.seed))


def lasso(data):
    spec = specs.one_lambda(specs.lasso)(data)
    ours = checked(
        lambda: regfit.Lasso(spec.lambda_).fit(data.x, data.y),
        lambda fit: require_optimal(spec, data, fit.model_),
    )
    peers = [equivalents.fitting(equivalents.estimator(spec), data)]
    return Contest(data.label, ours, peers, floors.gram(data.x))


def lasso_cv(data):
    spec = specs.lasso(data)
    spec = replace(spec, grid=spec.grid[::40])
    held_out = splits.of_fold_ids(sorted(fold_ids(len(data.y), 5)))
    ours = checked(
        lambda: tuned_estimator(spec, cv=5).fit(data.x, data.y),
        lambda fit: require_cross_validated(spec, data, held_out, fit.model_, fit.curve_),
    )
    peers = [equivalents.fitting(equivalents.tuned_estimator(spec, cv=5), data)]
    return Contest(data.label, ours, peers, floors.gram(data.x))


def predict(data):
    model = regfit.LinearRegression().fit(data.x, data.y)
    peer = LinearRegression().fit(data.x, data.y)
    ours = checked(
        lambda: model.predict(data.x),
        lambda predictions: require_close("a prediction", predictions, peer.predict(data.x)),
    )
    return Contest(data.label, ours, [in_python(lambda: peer.predict(data.x))], floors.scan(data.x))


JOBS = [
    job(f"python-{contest.__name__.replace('_', '-')}", tiny, contest, seconds_goal=0.3e-3)
    for contest in (ols, lasso, lasso_cv, predict)
]
