"""Saved models: predict and show."""

import csv
import io
import json

from support import (
    CommandTest,
    as_csv,
    design,
    houses,
    least_squares,
    predict,
    with_cell,
    with_column,
)

TABLE = houses()
NEW = houses(6, seed=2)
SOLUTION = least_squares(*design(TABLE))
EXPECTED = [predict(SOLUTION, inputs) for inputs in design(NEW)[0]]


class Predict(CommandTest):
    def setUp(self):
        super().setUp()
        self.train("fit", TABLE, "--save", "model")

    def predict(self, content, *options, **settings):
        return self.regfit("predict", "model", self.write(content, "new.csv"), *options, **settings)

    def rows(self, content, *options):
        return list(csv.reader(io.StringIO(self.predict(content, *options).stdout)))

    def predictions(self, content, *options):
        cells = [row[-1] for row in self.rows(content, *options)[1:]]
        return [cell if cell == "NA" else float(cell) for cell in cells]

    def test_rows_come_back_with_the_prediction_last(self):
        rows = self.rows(NEW)
        self.assertEqual([row[:-1] for row in rows], NEW)
        self.assertEqual(rows[0][-1], "predicted_price")
        self.assert_close(self.predictions(NEW), EXPECTED)
        self.assertEqual(self.rows(rows)[0][-2:], ["predicted_price", "predicted_price_new"])

    def test_columns_match_by_name(self):
        table = [[cell.upper() for cell in row[3::-1]] for row in NEW]
        self.assert_close(self.predictions(with_column(table, "extra", str)), EXPECTED)

    def test_output_has_commas_and_decimal_points(self):
        rows = self.rows("Title\n" + as_csv(NEW, delimiter=";").replace(".", ","))
        self.assertEqual([float(row[0]) for row in rows[1:]], [float(row[0]) for row in NEW[1:]])
        self.assert_close([float(row[-1]) for row in rows[1:]], EXPECTED)

    def test_other_columns_keep_their_points_beside_decimal_commas(self):
        table = with_column(NEW, "host", lambda i: f"10:100:200:12{i}")
        text = as_csv(table, delimiter=";").replace(".", ",").replace(":", ".")
        self.assertEqual(self.rows(text)[1][-2], "10.100.200.120")

    def test_model_remembers_its_missing_markers(self):
        self.train("fit", TABLE, "--missing", "-999", "--save", "model")
        self.assertEqual(self.predictions(with_cell(NEW, 2, "area", "-999"))[0], "NA")

    def test_missing_value_gives_na(self):
        table = with_cell(with_cell(NEW, 2, "town", ""), 3, "price", "NA")
        self.assert_close(self.predictions(table), ["NA", *EXPECTED[1:]])

    def test_absent_columns_are_all_named(self):
        done = self.predict([row[1:3] for row in NEW], status=1)
        self.assert_refused(done, 'no column "area", "town"')

    def test_unseen_category(self):
        table = with_cell(NEW, 7, "town", "Yew")
        self.assert_refused(self.predict(table, status=1), 'line 7, column "town": "Yew"')
        self.assert_close(self.predictions(table, "--allow-unseen"), [*EXPECTED[:-1], "NA"])

    def test_stray_word(self):
        done = self.predict(with_cell(NEW, 7, "area", "big"), status=1)
        self.assert_refused(done, 'line 7, column "area": "big"')

    def test_name_in_another_case_is_no_match_if_the_model_has_both(self):
        self.train("fit", as_csv(TABLE).replace("slope", "AREA"), "--save", "model")
        self.assert_refused(self.predict(NEW, status=1), 'no column "AREA"')

    def test_columns_that_were_not_selected_are_not_needed(self):
        self.train("select", TABLE, "--size", 1, "--save", "model")
        x, y = design(TABLE)
        solution = least_squares([row[:1] for row in x], y)
        expected = [predict(solution, [1000.5]), "NA"]
        self.assert_close(self.predictions('area\n1000.5\n""\n'), expected)
        self.assert_close(self.predictions("area\n1000,5\nNA\n"), expected)

    def test_polynomial_takes_raw_columns(self):
        table = [["x", "price"]] + [[i, i * i] for i in range(9)]
        self.train("fit", table, "--degree", 2, "--save", "model")
        self.assert_close(self.predictions("x\n20\n"), [400.0])

    def test_text_never_becomes_a_formula(self):
        texts = ["=1+1", "@SUM(A1)", "-Al", '+a,"b"', "-3.5", 'say "a;b"\nc']
        rows = self.rows(with_column(NEW, "=cmd()", texts.__getitem__))
        expected = ["'=cmd()", *("'" + text for text in texts[:4]), *texts[4:]]
        self.assertEqual([row[-2] for row in rows], expected)

    def test_output_file_and_standard_input(self):
        self.regfit("predict", "model", "-", "--output", "out.csv", input=as_csv(NEW))
        self.assertEqual((self.folder / "out.csv").read_text(), self.predict(NEW).stdout)

    def test_order_holds_over_many_chunks(self):
        predictions = self.predictions(NEW[:1] + NEW[1:] * 8000, "--threads", 4)
        self.assert_close(predictions[:6], EXPECTED)
        self.assertTrue(predictions == predictions[:6] * 8000)


class Show(CommandTest):
    def test_repeats_the_report(self):
        for command in ("fit", "cv", "select"):
            printed = self.train(command, TABLE, "--save", "model").stdout
            self.assertEqual(self.regfit("show", "model").stdout, printed)
            shown = json.loads(self.regfit("show", "model", "--json").stdout)
            self.assertEqual(shown, self.report(command, TABLE))

    def test_damaged_model_is_refused(self):
        self.train("fit", TABLE, "--save", "model")
        saved = (self.folder / "model").read_bytes()
        for damaged in (b"", saved[:-9], saved.replace(b"Elm", b"Elk"), as_csv(TABLE)):
            done = self.regfit("show", self.write(damaged, "damaged"), status=1)
            self.assert_refused(done, "cannot load damaged as a model")
