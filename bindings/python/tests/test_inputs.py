"""Every way of holding the same numbers gives the same fit, with no needless copy."""

import gc
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from problems import ALPHAS, assert_same_fit, regression
from scipy import sparse

import regfit

NAMES = ["âge", "b c", "$x$", "d", "e", "f", "g", "h"]


def unaligned(x):
    packed = np.zeros(x.shape, [("flag", "u1"), ("value", "f8")])
    packed["value"] = x
    return packed["value"]


def wide_indices(x):
    matrix = sparse.csr_matrix(x)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int64), matrix.indptr.astype(np.int64)
    return matrix


def unsorted_with_repeats(x):
    rows, columns = x.shape
    indices = np.tile(np.arange(rows)[::-1], 2 * columns)
    values = np.hstack([x[::-1].T - 1, np.ones(x.T.shape)]).ravel()
    return sparse.csc_matrix((values, indices, 2 * rows * np.arange(columns + 1)), x.shape)


FORMS = {
    "fortran": np.asfortranarray,
    "strided": lambda x: np.repeat(x, 2, axis=1)[:, ::2],
    "reversed": lambda x: x[::-1, ::-1].copy()[::-1, ::-1],
    "unaligned": unaligned,
    "big-endian": lambda x: x.astype(">f8"),
    "float32": lambda x: x.astype(np.float32),
    "int": lambda x: x.astype(np.int16),
    "object": lambda x: x.astype(object),
    "list": lambda x: x.tolist(),
    "frame": pd.DataFrame,
    "mixed frame": lambda x: pd.DataFrame(x, columns=NAMES).astype({"d": "int8", "e": "Int64"}),
    "csr": sparse.csr_matrix,
    "csc array": sparse.csc_array,
    "coo": sparse.coo_matrix,
    "int csc": lambda x: sparse.csc_matrix(x.astype(int)),
    "64-bit csr": wide_indices,
    "untidy csc": unsorted_with_repeats,
}


@pytest.mark.parametrize("form", FORMS)
def test_form_changes_nothing(data, weights, form):
    x, y = data[0].round(), data[1]
    expected = regfit.LassoCV(alphas=ALPHAS).fit(x, y, weights)
    strided_y = np.column_stack([y, y])[:, 0]
    actual = regfit.LassoCV(alphas=ALPHAS).fit(FORMS[form](x), strided_y, pd.Series(weights))
    assert_same_fit(actual, expected)
    assert_allclose(actual.cv_error_, expected.cv_error_, rtol=1e-9)
    assert_allclose(actual.predict(FORMS[form](x)), expected.predict(x), atol=1e-8)


@pytest.mark.parametrize("form", ["fortran", "strided", "reversed", "frame", "csr", "64-bit csr"])
def test_nothing_is_copied(form):
    x, y = regression(20_000, 8)
    x = FORMS[form](x)
    tracemalloc.start()
    regfit.LassoCV().fit(x, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < y.nbytes / 2


def test_names_are_kept_and_checked(data):
    frame, y = pd.DataFrame(data[0], columns=NAMES), data[1]
    fitted = regfit.Ridge().fit(frame, y)
    assert_array_equal(fitted.feature_names_in_, NAMES)
    assert fitted.model_.input_names == tuple(NAMES)
    with pytest.raises(ValueError, match="same order"):
        fitted.predict(frame[NAMES[::-1]])
    with pytest.raises(ValueError, match="âge"):
        fitted.model_.predict(frame[NAMES[::-1]])
    assert not hasattr(fitted.fit(*data), "feature_names_in_")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda x, mask: np.where(mask, np.nan, x),
        lambda x, mask: sparse.csr_matrix(np.where(mask, np.nan, x)),
        lambda x, mask: pd.DataFrame(x).astype("Float64").mask(mask),
        np.ma.masked_array,
    ],
)
def test_a_missing_value_is_placed(data, spoil):
    mask = np.zeros(data[0].shape, bool)
    mask[17, 3] = True
    with pytest.raises(ValueError, match="NaN at row 17, column 3"):
        regfit.Lasso().fit(spoil(data[0], mask), data[1])


def test_shapes_are_checked(data):
    x, y = data
    broken = sparse.csr_matrix(x)
    broken.indptr = broken.indptr[:-1]
    for arguments, message in [
        ((x, y[1:]), "120 rows, but y"),
        ((x, y, y[1:] ** 2), "120 rows, but sample_weight"),
        ((x, x), "one column"),
        ((x[:, 0], y), "2D array"),
        ((x[:0], y[:0]), "0 sample"),
        ((x + 1j, y), "Complex"),
        ((broken, y), "indptr"),
        ((pd.DataFrame(x, columns=[*NAMES[:-1], "a\0b"]), y), "NUL"),
    ]:
        with pytest.raises(ValueError, match=message):
            regfit.Ridge().fit(*arguments)


def test_a_failed_fit_leaves_the_last_one(data):
    x, y = data
    fitted = regfit.Ridge().fit(x, y)
    before = fitted.predict(x)
    with pytest.raises(ValueError, match="NaN"):
        fitted.fit(x[:, :3], y * np.nan)
    assert_array_equal(fitted.predict(x), before)


def test_coefficients_cannot_be_edited_into_disagreeing_with_predict(data):
    fitted = regfit.Ridge().fit(*data)
    with pytest.raises(ValueError, match="read-only"):
        fitted.coef_[0] = 0
    with pytest.raises(AttributeError):
        fitted.coef_ = np.zeros(8)


def test_arrays_outlive_their_estimator(data):
    fitted = regfit.LassoCV().fit(*data)
    views = fitted.coef_, fitted.mse_path_
    copies = [view.copy() for view in views]
    del fitted
    gc.collect()
    regfit.LassoCV().fit(data[0], -2 * data[1])
    for view, copy in zip(views, copies, strict=True):
        assert_array_equal(view, copy)
