"""Prints the time that a small call spends outside the library's fitting or predicting."""

import time

import pandas as pd
from problems import regression
from sklearn.model_selection import KFold

import regfit
from regfit.core._library import lib

inside = []


def timed(function):
    def wrapper(*arguments):
        start = time.perf_counter()
        status = function(*arguments)
        inside.append(time.perf_counter() - start)
        return status

    return wrapper


def overhead(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start - inside.pop()


for name in "regfit_fit", "regfit_fit_cv", "regfit_model_predict":
    setattr(lib, name, timed(getattr(lib, name)))

x, y = regression(500, 20)
frame = pd.DataFrame(x).add_prefix("x")
ridge, shuffled = regfit.Ridge().fit(x, y), KFold(10, shuffle=True, random_state=0)
for label, call in {
    "predict": lambda: ridge.predict(x),
    "Ridge": lambda: regfit.Ridge().fit(x, y).coef_,
    "LassoCV": lambda: regfit.LassoCV(cv=10).fit(x, y).coef_,
    "LassoCV, shuffled KFold": lambda: regfit.LassoCV(cv=shuffled).fit(x, y).coef_,
    "LassoCV, pandas frame": lambda: regfit.LassoCV(cv=10).fit(frame, y).coef_,
    "SequentialFeatureSelector": lambda: regfit.SequentialFeatureSelector(ridge).fit(x, y).order_,
}.items():
    print(f"{label:26} {1e6 * min(overhead(call) for _ in range(300)):4.0f} µs")
