"""What the training commands compute, against explicit fits in exact arithmetic."""

import random
from fractions import Fraction
from statistics import pvariance

from support import (
    TERMS,
    CommandTest,
    design,
    houses,
    least_squares,
    predict,
    refit_error,
    with_cell,
    with_column,
)

TABLE = houses()
X, Y = design(TABLE)
ROWS = range(len(Y))


def splits_by(label_of):
    return [
        ([i for i in ROWS if label_of(i) != label], [i for i in ROWS if label_of(i) == label])
        for label in set(map(label_of, ROWS))
    ]


class Fit(CommandTest):
    def test_ols(self):
        report = self.report("fit", TABLE)
        self.assertEqual((list(report["coefficients"]), report["rows"]), (TERMS, 40))
        solution = least_squares(X, Y)
        self.assert_solution(report, solution)
        squares = sum((Y[i] - predict(solution, X[i])) ** 2 for i in ROWS)
        self.assert_close(report["inference"]["residual_sd"] ** 2, squares / 34)

    def test_ridge_standardizes_by_default_and_says_so(self):
        options = ["--model", "ridge", "--lambda", 7]
        variances = [pvariance([Fraction(row[j]) for row in X]) for j in range(5)]
        report = self.report("fit", TABLE, *options)
        self.assert_solution(report, least_squares(X, Y, [7 * v for v in variances]))
        self.assertIn("on standardized columns", self.train("fit", TABLE, *options).stdout)
        report = self.report("fit", TABLE, *options, "--no-standardize")
        self.assert_solution(report, least_squares(X, Y, [7] * 5))

    def test_lasso_on_both_scales(self):
        table = [["x", "price"], [-1, -3], [0, 0], [1, 3]]
        for scale, penalty in [("sum", 6), ("mean", 1)]:
            options = ["--model", "lasso", "--lambda", penalty, "--lambda-scale", scale]
            report = self.report("fit", table, *options, "--no-standardize")
            self.assert_close(report["coefficients"], {"x": 1.5})

    def test_elastic_net_with_ratio_0_is_ridge(self):
        options = ["--model", "elastic-net", "--l1-ratio", 0, "--lambda", 7, "--no-standardize"]
        self.assert_solution(self.report("fit", TABLE, *options), least_squares(X, Y, [7] * 5))

    def test_weights_equal_repeated_rows(self):
        report = self.report("fit", with_column(TABLE, "w", lambda i: i % 4), "--weight", "w")
        repeated = [i for i in ROWS for _ in range(i % 4)]
        solution = least_squares([X[i] for i in repeated], [Y[i] for i in repeated])
        self.assert_solution(report, solution)
        self.assertEqual((report["rows"], report["data"]["rows_with_zero_weight"]), (30, 10))

    def test_negative_weight_is_named(self):
        table = with_column(TABLE, "w", lambda i: -2 if i == 5 else 1)
        self.assert_fit_refused(table, 'line 7, column "w": "-2"', options=["--weight", "w"])

    def test_use_and_ignore(self):
        solution = least_squares([row[:2] for row in X], Y)
        self.assert_solution(self.report("fit", TABLE, "--use", "area,slope"), solution)
        report = self.report("fit", TABLE, "--ignore", "noise", "--ignore", "TOWN")
        self.assert_solution(report, solution)
        self.assert_fit_refused(TABLE, 'no column "nose"', options=["--ignore", "nose"])

    def test_polynomial(self):
        report = self.report("fit", TABLE, "--use", "slope", "--degree", 2)
        self.assertEqual(list(report["coefficients"]), ["slope", "slope^2"])
        self.assert_solution(report, least_squares([[row[1], row[1] ** 2] for row in X], Y))

    def test_without_intercept_each_category_gets_its_mean(self):
        report = self.report("fit", TABLE, "--use", "town", "--no-intercept")
        means = [sum(Y[k::3]) / len(Y[k::3]) for k in range(3)]
        self.assert_solution(report, [0, *means])

    def test_fewer_rows_than_folds_or_columns(self):
        for count in (1, 2, 3):
            self.assertEqual(self.report("fit", TABLE[: count + 1])["rows"], count)

    def test_test_file(self):
        other = houses(12, seed=2)
        name = self.write([row[::-1] for row in with_cell(other, 13, "area", "NA")], "test.csv")
        test = self.report("fit", TABLE, "--test", name)["test"]
        x, y = design(other[:-1])
        solution = least_squares(X, Y)
        errors = [abs(y[i] - predict(solution, x[i])) for i in range(11)]
        mse = sum(error**2 for error in errors) / 11
        self.assert_close(
            test, {"rows": 11, "rows_left_out": 1, "mse": mse, "mae": sum(errors) / 11}
        )


class Plans(CommandTest):
    def error(self, table, *options):
        return self.report("cv", table, "--model", "ols", *options)["cv_error"]

    def test_leave_one_out(self):
        expected = refit_error(X, Y, splits_by(lambda i: i))
        self.assert_close(self.error(TABLE, "--loo"), expected)
        self.assert_close(self.error(TABLE, "--folds", 40), expected)
        self.assert_close(self.error(TABLE, "--folds", 40, "--repeats", 2), expected)

    def test_groups_and_fold_columns(self):
        table = with_column(TABLE, "street", lambda i: f"street {i // 9}")
        expected = refit_error(X, Y, splits_by(lambda i: i // 9))
        self.assert_close(self.error(table, "--group", "street"), expected)
        self.assert_close(self.error(table, "--fold-column", "street"), expected)
        options = ["--group", "street", "--folds", 6]
        self.assert_fit_refused(table, "6 folds of 5 groups", options=options)

    def test_time_order(self):
        splits = [(range(start - 2), range(start, start + 10)) for start in (10, 20, 30)]
        error = self.error(TABLE, "--time-order", "--folds", 3, "--gap", 2)
        self.assert_close(error, refit_error(X, Y, splits))

    def test_seed_decides_the_shuffle(self):
        for plan in (["--folds", 5], ["--holdout", 0.25]):
            errors = [self.error(TABLE, *plan, "--seed", seed) for seed in (3, 3, 4)]
            self.assertEqual(errors[0], errors[1])
            self.assertNotEqual(errors[0], errors[2])


class Choices(CommandTest):
    def test_cv_refits_at_the_lambda_of_lowest_error(self):
        report = self.report("cv", TABLE, "--model", "lasso")
        curve = report["curve"]
        self.assertEqual(report["cv_error"], min(curve["errors"]))
        self.assertEqual(report["lambda"], curve["positions"][curve["chosen"]])
        refit = self.report("fit", TABLE, "--model", "lasso", "--lambda", report["lambda"])
        for key in ("coefficients", "cv_error", "cv_standard_error"):
            self.assert_close(report[key], refit[key])

    def test_one_standard_error_rule(self):
        report = self.report("cv", TABLE, "--model", "ridge", "--one-se")
        curve = report["curve"]
        limit = curve["errors"][curve["minimum"]] + curve["standard_errors"][curve["minimum"]]
        first = next(k for k, error in enumerate(curve["errors"]) if error <= limit)
        self.assertEqual(report["lambda"], curve["positions"][first])

    def test_edge_of_own_grid_is_noted(self):
        done = self.train("cv", TABLE, "--model", "ridge", "--lambda", "100,1000")
        self.assertIn("at an end of the values tried", done.stderr)

    def test_comparison_takes_the_lowest_error(self):
        report = self.report("cv", TABLE)
        models = report["comparison"]
        self.assertEqual([m["model"] for m in models], ["ols", "ridge", "lasso", "elastic-net"])
        best = min(models, key=lambda model: model["cv_error"])
        alone = self.report("cv", TABLE, "--model", best["model"])
        self.assertEqual({key: report[key] for key in alone}, alone)

    def test_comparison_by_one_standard_error_takes_the_fewest_terms(self):
        report = self.report("cv", TABLE, "--one-se")
        self.assertIn(report["model"], ("lasso", "elastic-net"))
        self.assertEqual(report["coefficients"]["noise"], 0)

    def test_selection_without_intercept_favours_no_text_column(self):
        table = with_column(TABLE, "colour", lambda i: "rg"[i // 3 % 2], first=True)
        report = self.report("select", table, "--use", "colour,town", "--no-intercept", "--size", 1)
        self.assertEqual(report["selection"]["selected"], ["town"])

    def test_test_file_needs_only_the_selected_columns(self):
        self.write([[row[0], row[-1]] for row in TABLE], "test.csv")
        report = self.report("select", TABLE, "--size", 1, "--test", "test.csv")
        self.assertEqual(report["test"]["rows"], 40)

    def test_selection_moves_dummies_together(self):
        solution = least_squares([[*row[:2], *row[3:]] for row in X], Y)
        for direction in ("forward", "backward", "best"):
            with self.subTest(direction):
                report = self.report("select", TABLE, "--direction", direction, "--size", 3)
                self.assertEqual(report["selection"]["selected"], ["area", "slope", "town"])
                self.assert_solution(report, [*solution[:3], 0, *solution[3:]])

    def test_selection_keeps_what_it_is_told_to(self):
        report = self.report("select", TABLE, "--keep", "noise", "--size", 2, "--criterion", "bic")
        self.assertEqual(report["selection"]["selected"], ["area", "noise"])

    def test_selection_reports_the_nested_error(self):
        rng = random.Random(1)
        table = [["price", *(f"x{j}" for j in range(60))]]
        table += [[rng.gauss(0, 1) for _ in range(61)] for _ in range(40)]
        report = self.report("select", table, "--size", 10)
        self.assertTrue(report["nested"])
        # Nothing predicts noise, however much the search's own score says that it does.
        variance = pvariance([row[0] for row in table[1:]])
        self.assertLess(report["selection"]["steps"][-1]["score"], variance)
        self.assertGreater(report["cv_error"], variance)
        line = f"Nested CV error  {report['cv_error']:.6g} ±"
        self.assertIn(line, self.train("select", table, "--size", 10).stdout)

    def test_degree_curve(self):
        report = self.report("curve degree", TABLE, "--use", "slope", "--degree", 3, "--loo")
        errors = []
        for degree in range(4):
            powers = [[row[1] ** (k + 1) for k in range(degree)] for row in X]
            errors.append(refit_error(powers, Y, splits_by(lambda i: i)))
        self.assert_close(report["curve"]["errors"], errors)
        self.assertEqual(report["degree"], errors.index(min(errors)))

    def test_learning_curve_falls(self):
        curve = self.report("curve learning", houses(120))["curve"]
        self.assertEqual(curve["positions"][-1], 108)
        self.assertGreater(curve["errors"][0], curve["errors"][-1])
        self.assertLess(curve["training_errors"][0], curve["training_errors"][-1])

    def test_path(self):
        options = ["--model", "ridge", "--lambda", "2,50", "--no-standardize"]
        path = self.report("curve path", TABLE, *options)["path"]
        for k, penalty in enumerate([50, 2]):
            point = [path["intercepts"][k], *(path["coefficients"][term][k] for term in TERMS)]
            self.assert_close(point, least_squares(X, Y, [penalty] * 5))
