"""Pickles and saved models."""

import copy
import pickle
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from problems import ALPHAS, regression

import regfit


@pytest.mark.parametrize(
    ("estimator", "attributes"),
    [
        (regfit.LinearRegression(), ["stderr_"]),
        (regfit.LassoCV(cv=regfit.Plan.fold_ids(np.arange(120) % 3)), ["alphas_", "mse_path_"]),
        (regfit.ElasticNetCV(l1_ratio=[0.5, 1], alphas=ALPHAS), ["l1_ratio_", "mse_path_"]),
        (regfit.RidgeCV(store_cv_results=True), ["cv_error_", "cv_results_"]),
        (regfit.SequentialFeatureSelector(regfit.Ridge()), ["order_", "support_"]),
        (regfit.PolynomialRegression(2), ["powers_"]),
    ],
)
def test_pickle_keeps_every_bit(data, estimator, attributes):
    frame = pd.DataFrame(data[0], columns=list("abcdefgh"))
    pickled = pickle.dumps(estimator.fit(frame, data[1]))
    assert estimator.model_.to_bytes() in pickled
    for loaded in pickle.loads(pickled), copy.deepcopy(pickle.loads(pickled)):
        assert_array_equal(loaded.predict(frame), estimator.predict(frame))
        assert loaded.summary() == estimator.summary()
        for name in ["coef_", "feature_names_in_", *attributes]:
            assert_array_equal(getattr(loaded, name), getattr(estimator, name))


def test_a_pickle_does_not_grow_with_the_rows():
    cv = regfit.LassoCV(alphas=ALPHAS)
    sizes = [len(pickle.dumps(cv.fit(*regression(rows, 4)))) for rows in (50, 5000)]
    assert sizes[0] == sizes[1]


def test_metadata(data):
    saved = regfit.Ridge().fit(*data).model_.to_bytes(b"run\0 7")
    model = regfit.Model.from_bytes(bytearray(saved))
    assert pickle.loads(pickle.dumps(model)).metadata == b"run\0 7"
    assert regfit.Model.from_bytes(model.to_bytes(b"")).metadata == b""
    with pytest.raises(regfit.FormatError):
        regfit.Model.from_bytes(saved[:-1])


def test_a_c_program_runs_the_model(tmp_path):
    x, y = regression(50, 2)
    model = regfit.PolynomialRegression(3).fit(x, y).model_
    core = Path(regfit.__file__).parent / "core"
    (tmp_path / "libregfit.so.1").symlink_to(core / "libregfit.so")
    source, program = Path(__file__).with_name("predict.c"), tmp_path / "predict"
    link = [tmp_path / "libregfit.so.1", f"-Wl,-rpath,{tmp_path}"]
    subprocess.run(["cc", source, "-I", core, *link, "-o", program], check=True)
    output = subprocess.check_output([program], input=model.to_bytes())
    assert float.fromhex(output.decode()) == model.predict_row([0.5, -1.25])
