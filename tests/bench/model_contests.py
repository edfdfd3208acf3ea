"""Contests of using a fitted model: inference, prediction, saving and loading."""

import pickle

import numpy as np
from scipy import stats

import equivalents
import floors
from checks import dataset, mean_squared_error, require, require_close
from contest import Contest, Work, checked
from datasets import Data
from peers import in_python, in_r
from regfit import Model, Spec
from search_contests import expanded, polynomial_pipeline
from timing import isolated, timed

SETUP_LIMIT_SECONDS = 10
TRAINING_ROWS = 200  # enough for a model whose quality does not matter
WITH_INFERENCE = Spec("ols", inference=True)


def _trained(spec, data):
    return isolated(lambda: timed(lambda: spec.fit(dataset(data)), SETUP_LIMIT_SECONDS)[1])


def _both_trained(data, degree=1):
    """Our ridge model and scikit-learn's, from a few rows."""
    sample, spec = data.rows(slice(TRAINING_ROWS)), Spec("ridge", lambda_=1.0, degrees=degree)
    peer = equivalents.estimator(spec)
    peer = polynomial_pipeline(degree, peer) if degree > 1 else peer
    return _trained(spec, sample), peer.fit(sample.x, sample.y)


def _classical(data):
    """The design matrix, the estimates and their covariance, and the residual variance."""
    design = np.column_stack([np.ones(len(data.y)), data.x])
    inverse = np.linalg.inv(design.T @ design)
    estimates = inverse @ (design.T @ data.y)
    variance = np.sum((data.y - design @ estimates) ** 2) / (len(design) - len(inverse))
    return design, estimates, variance * inverse, variance


def coefficient_tests(data):
    def check(tests):
        expected = np.sqrt(np.diag(_classical(data)[2]))
        require_close("a standard error", tests.standard_errors, expected)

    ours = checked(lambda: WITH_INFERENCE.fit(dataset(data)).coefficient_tests(), check)
    peer = in_r("R", "summary(lm(y ~ x))", x=data.x, y=data.y)
    return Contest(data.label, ours, [peer], floors.gram(data.x))


def prediction_intervals(data):
    def check(intervals):
        design, _, covariance, variance = _classical(data)
        spread = np.sqrt(variance + np.sum((design @ covariance) * design, axis=1))
        quantile = stats.t.ppf(0.975, len(design) - len(covariance))
        require_close("a width", intervals.upper - intervals.lower, 2 * quantile * spread)

    ours = checked(lambda: WITH_INFERENCE.fit(dataset(data)).predict_intervals(data.x), check)
    peer = in_r("R", "predict(lm(y ~ x), interval = 'prediction')", x=data.x, y=data.y)
    work = floors.leave_one_out(data.x, 1, is_smooth=True)
    return Contest(data.label, ours, [peer], work)


def prediction(degree=1):
    def contest(data):
        model, peer = _both_trained(data, degree)

        def check(predictions):
            features = expanded(data, degree).x if degree > 1 else data.x
            gap = np.abs(model.intercept + features @ model.coefficients - predictions).max()
            require(gap <= 1e-10 * np.abs(predictions).max(), f"a prediction is off by {gap:.1e}")

        ours = checked(lambda: model.predict(data.x), check)
        work = floors.scan(data.x, model.feature_count / model.input_count)
        return Contest(data.label, ours, [in_python(lambda: peer.predict(data.x))], work)

    return contest


def row_prediction(data):
    model, peer = _both_trained(data)
    row = Data(np.ascontiguousarray(data.x[:1]), data.y[:1])
    expected = model.intercept + row.x[0] @ model.coefficients
    ours = checked(
        lambda: model.predict_row(row.x[0]),
        lambda value: require_close("the prediction", value, expected),
    )
    return Contest(row.label, ours, [in_python(lambda: peer.predict(row.x))], floors.scan(row.x))


def score(data):
    model, peer = _both_trained(data)
    ours = checked(
        lambda: model.score(data.x, data.y),
        lambda score: require_close("the MSE", score.mse, mean_squared_error(model, data)),
    )
    peers = [in_python(lambda: peer.score(data.x, data.y))]
    return Contest(data.label, ours, peers, floors.scan(data.x))


def save_and_load(data):
    model, peer = _both_trained(data)

    def check(loaded):
        same = np.array_equal(loaded.predict(data.x), model.predict(data.x))
        require(same, "the loaded model predicts other bits")

    ours = checked(lambda: Model.from_bytes(model.to_bytes()), check)
    peers = [in_python(lambda: pickle.loads(pickle.dumps(peer)))]
    work = Work(0, 2 * model.coefficients.nbytes)
    return Contest(f"{model.feature_count} features", ours, peers, work)
