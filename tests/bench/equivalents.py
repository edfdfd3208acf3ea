"""The calls of scikit-learn, glmnet and leaps that do the job of a spec, at their own defaults."""

import numpy as np
from sklearn import linear_model as sk
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_score

from checks import l1_ratio
from peers import in_python, in_r
from splits import as_fold_ids

SCORING = "neg_mean_squared_error"


def estimator(spec):
    """scikit-learn's estimator for a spec with a fixed lambda."""
    if spec.method == "ols":
        return sk.LinearRegression(positive=spec.bounds is not None)
    if spec.method == "ridge":
        return sk.Ridge(spec.lambda_)
    return sk.ElasticNet(spec.lambda_, l1_ratio=l1_ratio(spec))


def tuned_estimator(spec, cv):
    if spec.method == "ridge":
        return sk.RidgeCV(spec.grid, cv=cv)
    if spec.method == "lasso":
        return sk.LassoCV(alphas=100 if spec.grid is None else spec.grid, eps=1e-4, cv=cv)
    return sk.ElasticNetCV(alphas=spec.grid, l1_ratio=spec.l1_ratios, cv=cv)


def selector(spec, cv):
    options = {"direction": spec.search, "scoring": SCORING, "cv": cv}
    return SequentialFeatureSelector(estimator(spec), n_features_to_select=spec.size, **options)


def fitting(model, data):
    weights = {} if data.weights is None else {"sample_weight": data.weights}
    return in_python(lambda: model.fit(data.x, data.y, **weights))


def scoring(model, data, cv):
    return in_python(lambda: cross_val_score(model, data.x, data.y, cv=cv, scoring=SCORING))


def single_fit(spec, data):
    if spec.method == "ols":
        return [fitting(estimator(spec), data)]
    peers = [fitting(estimator(spec), data)] if _scikit_learn_has(spec) else []
    return peers + glmnet(spec, data)


def path(spec, data):
    peers = glmnet(spec, data)
    if spec.method == "lasso" and spec.intercept is False:
        lasso_path = in_python(lambda: sk.lasso_path(data.x, data.y, alphas=spec.grid))
        peers.insert(0 if data.is_tall else len(peers), lasso_path)
    return peers


def cross_validation(spec, data, splits):
    """scikit-learn is left out where it takes minutes: wide or sparse data, and K-fold ridge."""
    rows = len(data.y)
    folds = as_fold_ids(splits, rows)
    if len(splits) == rows:
        return _leave_one_out(spec, data)
    cv = splits if folds is None else PredefinedSplit(folds)
    if spec.method == "ols":
        return [scoring(estimator(spec), data, cv)]
    peers = [] if folds is None else glmnet(spec, data, folds)
    is_quick = data.is_tall and not data.is_sparse and spec.method != "ridge"
    if _scikit_learn_has(spec) and (is_quick or not peers):
        peers.insert(0, fitting(tuned_estimator(spec, cv), data))
    return peers


def _leave_one_out(spec, data):
    if spec.method == "ols":
        return [in_r("R", "rstandard(lm(y ~ x), type = 'predictive')", x=data.x, y=data.y)]
    if spec.method == "ridge":  # with standardize too, which the peer can only do beforehand
        return [fitting(tuned_estimator(spec, None), data)]
    return glmnet(spec, data, np.arange(len(data.y)))


def selection(spec, data, folds):
    cv = LeaveOneOut() if folds.max() == len(folds) - 1 else PredefinedSplit(folds)
    return [fitting(selector(spec, cv), data)]


def leaps(spec, data):
    method = "exhaustive" if spec.search == "best_subset" else spec.search
    call = f"regsubsets(x, y, nvmax = ncol(x), method = '{method}', really.big = TRUE)"
    return [in_r("leaps", call, x=data.x, y=data.y)]


def glmnet(spec, data, folds=None):
    """With more rows than columns these are two peers, one for each of glmnet's algorithms."""
    arguments = {"x": data.x, "y": data.y, "weights": data.weights, **_glmnet_penalty(spec, data)}
    arguments["lower.limits"], arguments["upper.limits"] = spec.bounds or (None, None)
    arguments["penalty.factor"] = spec.penalty_factors
    arguments["foldid"] = None if folds is None else folds + 1
    arguments = {name: value for name, value in arguments.items() if value is not None}

    listed = ", ".join(f"{name} = {name}" for name in arguments)
    call = f"{'glmnet' if folds is None else 'cv.glmnet'}({listed}"
    call += f", standardize = {str(bool(spec.standardize)).upper()}"
    algorithms = ["covariance", "naive"] if data.is_tall else ["naive"]
    return [in_r("glmnet", f"{call}, type.gaussian = '{a}')", **arguments) for a in algorithms]


def _glmnet_penalty(spec, data):
    """glmnet divides its quadratic penalty by the SD of y, so this multiplies it back."""
    ratio = l1_ratio(spec)
    strength = ratio + (1 - ratio) * np.sqrt(np.cov(data.y, aweights=data.weights, ddof=0))
    lambdas = spec.lambda_ if spec.grid is None else spec.grid
    if lambdas is not None:
        lambdas = strength * lambdas / (data.row_weights.sum() if spec.method == "ridge" else 1)
    return {"alpha": ratio / strength, "lambda": lambdas}


def _scikit_learn_has(spec):
    return not spec.standardize and spec.bounds is None and spec.penalty_factors is None
