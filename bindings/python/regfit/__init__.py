"""Linear models that generalise, under scikit-learn's names.

The estimators cover the common calls. Dataset, Spec, Plan, Model, Path, Curve, Stream and Context
are the handles of the C library, and reach all of it.
"""

from ._dask import dask_stream
from ._evaluation import cv_error, cv_learning_curve, cv_report
from ._linear import ElasticNet, Lasso, LinearRegression, Ridge
from ._paths import enet_path, lasso_path
from ._polynomial import PolynomialRegression, PolynomialRegressionCV
from ._selection import BestSubsetSelector, SequentialFeatureSelector
from ._tuned import ElasticNetCV, LassoCV, RidgeCV
from .core import (
    Context,
    Curve,
    Dataset,
    FormatError,
    LimitError,
    Model,
    NumericalError,
    Path,
    Plan,
    Spec,
    Stream,
    UnsupportedError,
    kernel_name,
    version,
)

__version__ = version()

__all__ = [
    "BestSubsetSelector",
    "Context",
    "Curve",
    "Dataset",
    "ElasticNet",
    "ElasticNetCV",
    "FormatError",
    "Lasso",
    "LassoCV",
    "LimitError",
    "LinearRegression",
    "Model",
    "NumericalError",
    "Path",
    "Plan",
    "PolynomialRegression",
    "PolynomialRegressionCV",
    "Ridge",
    "RidgeCV",
    "SequentialFeatureSelector",
    "Spec",
    "Stream",
    "UnsupportedError",
    "cv_error",
    "cv_learning_curve",
    "cv_report",
    "dask_stream",
    "enet_path",
    "kernel_name",
    "lasso_path",
]
