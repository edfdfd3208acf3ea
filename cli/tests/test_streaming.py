"""A file that is too large for memory gives the result that it would give in memory."""

import json

from support import CommandTest, as_csv, houses, with_cell, with_column

TABLE = with_cell(houses(300), 5, "slope", "NA")
TABLE = with_column(TABLE, "w", lambda i: i % 5 / 2)
TABLE = with_column(TABLE, "street", lambda i: f"street {i % 23}")
COLUMNS = ["--use", "area,slope,noise,town"]


class Streaming(CommandTest):
    def assert_same_when_streamed(self, command, table, *options):
        streamed = self.train(command, table, *options, "--json", "--memory", "1K")
        self.assertIn("streaming data.csv", streamed.stderr)
        reports = [json.loads(streamed.stdout), self.report(command, table, *options)]
        for report in reports:
            # A p value of 1e-200 magnifies the rounding of its t value hundreds of times.
            for model in [report, *report.get("comparison", [])]:
                inference = model.get("inference", {"intercept": {}, "coefficients": {}})
                for test in [inference["intercept"], *inference["coefficients"].values()]:
                    test.pop("p", None)
        self.assert_close(*reports)

    def test_same_as_in_memory(self):
        for command, *options in [
            ["fit"],
            ["fit", "--model", "ridge", "--lambda", 3, "--weight", "w"],
            ["cv"],
            ["cv", "--model", "lasso", "--nested", "--folds", 4, "--seed", 9],
            ["cv", "--model", "ridge", "--group", "street", "--one-se"],
            ["cv", "--model", "ols", "--fold-column", "street"],
            ["select"],
            ["select", "--direction", "backward", "--weight", "w"],
            ["select", "--direction", "best", "--criterion", "bic"],
            ["curve path"],
        ]:
            with self.subTest(command=command, options=options):
                self.assert_same_when_streamed(command, TABLE, *COLUMNS, *options)

    def test_folds_carry_over_from_batch_to_batch(self):
        table = houses(997)
        self.assert_same_when_streamed("fit", table[:1] + table[1:] * 90, "--folds", 7)

    def test_rows_that_fit_only_without_the_parsed_cells(self):
        done = self.train("fit", TABLE, *COLUMNS, "--memory", "24K")
        self.assertEqual(
            (done.stdout, done.stderr), (self.train("fit", TABLE, *COLUMNS).stdout, "")
        )

    def test_pipe(self):
        arguments = ["fit", "-", "--target", "price", "--memory", "1K"]
        done = self.regfit(*arguments, input=as_csv(TABLE))
        self.assertEqual(done.stdout, self.train("fit", TABLE).stdout)

    def test_jobs_that_need_the_rows_are_refused(self):
        for command, options, cause in [
            ("cv", ["--loo"], "--loo"),
            ("cv", ["--holdout", 0.2], "--holdout"),
            ("cv", ["--repeats", 2], "--repeats"),
            ("select", ["--time-order"], "--time-order"),
            ("fit", ["--degree", 2], "a polynomial"),
            ("curve degree", [], "a polynomial"),
            ("curve learning", [], "a learning curve"),
        ]:
            done = self.train(command, TABLE, *options, "--memory", "1K", status=1)
            self.assert_refused(done, f"{cause} needs all rows in memory", "--memory")
