"""Dask collections give what the same rows give in memory."""

import os
import signal

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose, assert_array_equal
from problems import ALPHAS, assert_same_fit, regression
from scipy import sparse
from sklearn.base import clone
from sklearn.model_selection import KFold, PredefinedSplit

import regfit

X, Y = regression(503, 6)
WEIGHTS = np.random.default_rng(0).uniform(0, 2, 503)
IDS = np.arange(503) % 4 * 2
FRAME = pd.DataFrame(X, columns=list("abcdef"))


def frames():
    table = dd.from_pandas(FRAME.assign(y=Y, w=WEIGHTS), npartitions=11)
    return table[list("abcdef")], table["y"], table["w"]


LAYOUTS = {
    "arrays": lambda: [da.from_array(a, chunks=25) for a in (X, Y, WEIGHTS)],
    "unlike chunks": lambda: (da.from_array(X, (70, 4)), da.from_array(Y, 111), WEIGHTS),
    "empty chunk": lambda: (da.from_array(X, ((200, 0, 303), 6)), Y, WEIGHTS),
    "sparse chunks": lambda: (da.from_array(X, 100).map_blocks(sparse.csr_matrix), Y, WEIGHTS),
    "frames": frames,
    "unknown chunks": lambda: [part.to_dask_array() for part in frames()],
    "mixed": lambda: (frames()[0], da.from_array(Y, 100), frames()[2].repartition(npartitions=3)),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_changes_nothing(layout):
    x, y, weights = LAYOUTS[layout]()
    actual = regfit.LassoCV(cv=10).fit(x, y, weights)
    expected = regfit.LassoCV(cv=10).fit(X, Y, WEIGHTS)
    assert_same_fit(actual, expected)
    assert_allclose(actual.mse_path_, expected.mse_path_, rtol=1e-9)
    assert_allclose(actual.predict(x).compute(), expected.predict(X), atol=1e-8)
    assert actual.score(x, y, weights) == pytest.approx(expected.score(X, Y, WEIGHTS))


@pytest.mark.parametrize(
    "estimator",
    [
        regfit.LinearRegression(),
        regfit.RidgeCV(cv=KFold(4, shuffle=True, random_state=0)),
        regfit.ElasticNetCV(alphas=ALPHAS, l1_ratio=[0.5, 1], cv=PredefinedSplit(IDS)),
        regfit.SequentialFeatureSelector(regfit.Ridge(), direction="backward", cv=IDS),
        regfit.BestSubsetSelector(regfit.LinearRegression(), criterion="bic"),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_estimators(estimator):
    actual, expected = clone(estimator).fit(*frames()), clone(estimator).fit(FRAME, Y, WEIGHTS)
    assert_same_fit(actual, expected)
    assert_array_equal(actual.feature_names_in_, FRAME.columns)
    for name in "stderr_", "cv_error_", "order_":
        assert_allclose(getattr(actual, name, 0), getattr(expected, name, 0), rtol=1e-9)
    if hasattr(estimator, "transform"):
        assert_array_equal(actual.transform(frames()[0]).compute(), expected.transform(FRAME))


def test_functions_and_lazy_fold_ids():
    x, y, _ = frames()
    actual = regfit.cv_error(regfit.Ridge(), x, y, cv=da.from_array(IDS, 60))
    assert actual == pytest.approx(regfit.cv_error(regfit.Ridge(), X, Y, cv=IDS), rel=1e-9)
    assert_allclose(regfit.lasso_path(x, y)[1], regfit.lasso_path(X, Y)[1], atol=1e-9)


def test_each_block_is_read_once():
    reads = []

    def read(block):
        reads.append(len(block))
        return block

    table = da.from_array(np.column_stack([X, Y]), (50, 7)).map_blocks(read, meta=np.empty((0, 0)))
    regfit.LassoCV(cv=10).fit(table[:, :6], table[:, 6])
    assert sum(reads) == 503


def test_a_frame_is_read_once_and_once_more_to_count_rows_for_folds():
    reads = []

    def read(start):
        reads.append(start)
        return FRAME.assign(y=Y)[start : start + 100]

    parts = [dask.delayed(read)(start) for start in range(0, 503, 100)]
    table = dd.from_delayed(parts, meta=FRAME.assign(y=Y)[:0])
    for estimator, passes in (regfit.Ridge(), 1), (regfit.LassoCV(), 2):
        reads.clear()
        estimator.fit(table[list("abcdef")], table["y"])
        assert len(reads) == passes * len(parts)


def test_parquet_whose_partitions_dask_would_fuse(tmp_path):
    pytest.importorskip("pyarrow")
    dd.from_pandas(FRAME.assign(y=Y), npartitions=7).to_parquet(tmp_path)
    table, expected = dd.read_parquet(tmp_path), regfit.RidgeCV(cv=4).fit(X, Y)
    for x in table.drop(columns="y"), da.from_array(X, (100, 6)):
        assert_allclose(regfit.RidgeCV(cv=4).fit(x, table["y"]).cv_error_, expected.cv_error_, 1e-9)


def test_refusals():
    x, y, _ = LAYOUTS["arrays"]()
    for estimator in (
        regfit.RidgeCV(),
        regfit.PolynomialRegression(2),
        regfit.SequentialFeatureSelector(regfit.LassoCV()),
    ):
        with pytest.raises(regfit.UnsupportedError, match="in memory"):
            estimator.fit(x, y)
    with pytest.raises(ValueError, match="503 rows"):
        regfit.Ridge().fit(x, y[1:])
    with pytest.raises(ValueError, match=r"block 2: .*NaN at row 3"):
        regfit.Ridge().fit(x, np.where(np.arange(503) == 53, np.nan, Y))
    with pytest.raises(ValueError, match="columns"):
        regfit.Ridge().fit(FRAME, Y).predict(frames()[0][list("bacdef")])


def test_a_cluster_survives_losing_a_worker(tmp_path):
    marker = tmp_path / "killed"

    def read(block, block_id=None):
        if block_id[0] == 12 and not marker.exists():
            marker.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return block

    x, y, _ = LAYOUTS["arrays"]()
    x = x.map_blocks(read, meta=np.empty((0, 0)))
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with (
        dask.config.set(temporary_directory=str(tmp_path)),
        LocalCluster(n_workers=2, processes=True, **options) as cluster,
        Client(cluster) as client,
    ):
        workers = client.run(os.getpid).values()
        actual = regfit.LassoCV(cv=10).fit(x, y)

    assert int(marker.read_text()) in workers
    assert actual.model_.row_count == 503
    expected = regfit.LassoCV(cv=10).fit(X, Y)
    assert_same_fit(actual, expected)
    assert_allclose(actual.mse_path_, expected.mse_path_, rtol=1e-9)
