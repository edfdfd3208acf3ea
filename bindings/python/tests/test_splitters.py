"""Every form of `cv` makes the splits that scikit-learn would."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from problems import ALPHAS, refit_error, regression
from sklearn import linear_model
from sklearn import model_selection as ms

import regfit
from regfit._splitters import as_plan

ROWS = 23
X, Y = regression(ROWS, 3)
GROUPS = np.array(list("dbcaefg"))[np.arange(ROWS) % 7]
IDS = np.arange(ROWS) % 4 * 3


@pytest.mark.parametrize(
    ("cv", "kind"),
    [
        (ms.KFold(5), "contiguous_kfold"),
        (ms.KFold(5, shuffle=True, random_state=7), "fold_ids"),
        (ms.LeaveOneOut(), "leave_one_out"),
        (ms.PredefinedSplit(IDS), "fold_ids"),
        (ms.PredefinedSplit(IDS - (IDS == 0)), "explicit"),
        (ms.TimeSeriesSplit(3, gap=2), "time_ordered"),
        (ms.TimeSeriesSplit(3, max_train_size=6), "explicit"),
        (ms.TimeSeriesSplit(3, test_size=2), "explicit"),
        (ms.GroupKFold(3), "fold_ids"),
        (ms.LeaveOneGroupOut(), "fold_ids"),
        (ms.ShuffleSplit(3, test_size=0.3, train_size=0.5, random_state=0), "explicit"),
        (ms.RepeatedKFold(n_splits=3, n_repeats=2, random_state=0), "explicit"),
    ],
    ids=lambda value: value if isinstance(value, str) else type(value).__name__,
)
def test_splitter(cv, kind):
    groups = GROUPS if "Group" in type(cv).__name__ else None
    expected = list(cv.split(X, Y, groups))
    plan = as_plan(cv, regfit.Dataset(X, Y), groups)
    assert plan.kind == kind
    for actual, (train, test) in zip(plan.splits(ROWS), expected, strict=True):
        assert_array_equal(actual[0], np.sort(train))
        assert_array_equal(actual[1], np.sort(test))
    error = regfit.cv_error(regfit.Ridge(), X, Y, cv=cv, groups=groups)
    assert error == pytest.approx(refit_error(linear_model.Ridge(), X, Y, expected), rel=1e-10)


def test_a_shared_random_state_is_drawn_from():
    ours, theirs = (ms.KFold(3, shuffle=True, random_state=np.random.RandomState(0)) for _ in "ab")
    for _ in range(2):
        actual = next(as_plan(ours, regfit.Dataset(X, Y)).splits(ROWS))
        assert_array_equal(actual[1], next(theirs.split(X))[1])


def test_ids_lists_masks_and_generators_agree():
    splits = list(ms.PredefinedSplit(IDS).split())
    masks = [(fold != IDS, fold == IDS) for fold in np.unique(IDS)]
    expected = refit_error(linear_model.Ridge(), X, Y, splits)
    for cv in IDS, list(IDS), IDS.astype(float), splits, iter(splits), masks:
        assert regfit.cv_error(regfit.Ridge(), X, Y, cv=cv) == pytest.approx(expected, rel=1e-10)


def test_groups_stay_together_under_a_fold_count():
    for train, test in as_plan(3, regfit.Dataset(X, Y), GROUPS).splits(ROWS):
        assert not set(GROUPS[train]) & set(GROUPS[test])


@pytest.mark.parametrize("cv", [ms.KFold(3), ms.LeaveOneOut(), regfit.Plan.kfold(3)], ids=repr)
def test_groups_are_not_ignored_in_silence(cv):
    with pytest.warns(UserWarning, match="groups is ignored"):
        regfit.cv_error(regfit.Ridge(), X, Y, cv=cv, groups=GROUPS)
    with pytest.raises(ValueError, match="groups has 2 entries"):
        regfit.cv_error(regfit.Ridge(), X, Y, cv=cv, groups=[1, 2])


@pytest.mark.parametrize(
    "estimator",
    [regfit.Ridge(), regfit.RidgeCV([1.0, 9.0], cv=ms.KFold(3, shuffle=True, random_state=0))],
    ids=["in the library", "by refits"],
)
def test_repeats_do_not_shrink_the_standard_error(estimator):
    repeated = ms.RepeatedKFold(n_splits=3, n_repeats=4, random_state=0)
    splits = list(repeated.split(X))
    each = [regfit.cv_report(estimator, X, Y, splits[k : k + 3]) for k in range(0, 12, 3)]
    expected = np.sqrt(np.mean([curve.standard_error**2 for curve in each]))
    assert regfit.cv_report(estimator, X, Y, repeated).standard_error == pytest.approx(expected)


def test_groups_turn_the_default_leave_one_out_into_leave_a_group_out():
    ours = regfit.RidgeCV([2.0]).fit(X, Y, groups=GROUPS)
    splits = ms.LeaveOneGroupOut().split(X, Y, GROUPS)
    assert ours.cv_error_ == pytest.approx([refit_error(linear_model.Ridge(2.0), X, Y, splits)])


@pytest.mark.parametrize(
    ("cv", "message"),
    [
        (IDS[:-1], "22"),
        (IDS + 0.5, "integers"),
        ([(np.arange(10), np.arange(9, 15))], "9"),
        ([(np.arange(10), [ROWS])], "23"),
        (iter([]), "only once"),
    ],
)
def test_bad_splits(cv, message):
    with pytest.raises(ValueError, match=message):
        regfit.LassoCV(alphas=ALPHAS, cv=cv).fit(X, Y)
