"""Files as people save them give the result of a clean one, or a message with the cause."""

import csv
import unicodedata
from decimal import Decimal

from support import (
    CommandTest,
    as_csv,
    design,
    houses,
    least_squares,
    with_cell,
    with_cells,
    with_column,
)

TABLE = houses()
CLEAN = as_csv(TABLE)
SOLUTION = least_squares(*design(TABLE))
SEMICOLONS = as_csv(TABLE, delimiter=";")
THOUSANDS = with_cells(TABLE, "area", lambda text: f"{Decimal(text):,}")
CONTINENTAL = as_csv(THOUSANDS, delimiter=";").translate(str.maketrans(".,", ",."))
QUOTED = as_csv(TABLE, quoting=csv.QUOTE_ALL)
HEADER, BODY = CLEAN.split("\n", 1)

SAME = {
    "semicolons": SEMICOLONS,
    "tabs": as_csv(TABLE, delimiter="\t"),
    "pipes": as_csv(TABLE, delimiter="|"),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "quoted decimal commas": QUOTED.replace(".", ","),
    "thousands commas": as_csv(THOUSANDS),
    "thousands points": CONTINENTAL,
    "thousands spaces": CONTINENTAL.replace(".", "\u202f"),
    "typographic minus": CLEAN.replace("-", "\u2212"),
    "plus and exponent": as_csv(with_cells(TABLE, "area", lambda text: f"+{Decimal(text):E}")),
    "byte order mark": "\ufeff" + QUOTED,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no final newline": QUOTED.rstrip(),
    "spaces": CLEAN.replace(",", " ,\u00a0 "),
    "spaces around quotes": QUOTED.replace(",", " , "),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n  \n,,,,\n"),
    "title": "House prices, 2024\n\n" + CLEAN,
    "title that is the target": "Price,,,,\n,,,,\n" + CLEAN,
    "title over semicolons": "Houses, sold, 2024\n" + SEMICOLONS.replace(".", ","),
    "two header rows": "Size,Land,Other,Place,Result\n" + CLEAN,
    "separator line": "sep=;\n" + SEMICOLONS,
    "commented header": "# " + CLEAN,
    "upper-case header": HEADER.upper() + "\n" + BODY,
    "delimiter after every line": CLEAN.replace("\n", ",\n"),
    "delimiter after the rows": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "delimiter after the header": HEADER + ",\n" + BODY,
    "full-width category": CLEAN.replace("Oak", "\uff2fak", 1).replace("Elm", "Elm\u200b", 1),
    "row names": as_csv(with_column(TABLE, "", lambda i: i + 1, first=True)),
    "row names with no header cell": HEADER
    + "".join(f'\n"{i}",{line}' for i, line in enumerate(BODY.splitlines())),
    "counter": as_csv(with_column(TABLE, "House_ID", lambda i: 2 * i)),
    "free text": as_csv(with_column(TABLE, "note", lambda i: f'a "b",\n{i}' if i % 2 else "")),
    "inch marks": HEADER
    + ",part"
    + "".join(f'\n{line},nail {i}"' for i, line in enumerate(BODY.splitlines())),
    "constant text": as_csv(with_column(TABLE, "state", lambda i: "ok" if i % 2 else "")),
    "empty column": as_csv(with_column(TABLE, "spare", lambda i: "")),
    "Latin-1 identifier": as_csv(with_column(TABLE, "who", lambda i: f"José {i}")).encode("latin1"),
}


class Dialects(CommandTest):
    def test_same_as_clean(self):
        for name, content in SAME.items():
            with self.subTest(name):
                report = self.report("fit", content)
                self.assert_solution(report, SOLUTION)
                self.assertEqual(report["rows"], 40)

    def test_standard_input(self):
        done = self.regfit("fit", "-", "--target", "price", input=CLEAN)
        self.assertEqual(done.stdout, self.train("fit", CLEAN).stdout)

    def test_encodings(self):
        text = CLEAN.replace("Oak", "Öak")
        for encoding in ("utf-16", "windows-1252"):
            self.assert_fit_refused(text.encode(encoding), "not UTF-8", "--encoding")
            report = self.report("fit", text.encode(encoding), "--encoding", encoding)
            self.assertEqual(report, self.report("fit", text))

    def test_accents_in_either_form_are_one_category(self):
        text = CLEAN.replace("Oak", "Öak")
        mixed = text.replace("Öak", unicodedata.normalize("NFD", "Öak"), 3)
        self.assertEqual(self.report("fit", mixed), self.report("fit", text))

    def test_years_as_names_below_a_title(self):
        report = self.report("fit", "Prices\n2021,2022,2023,town,price\n" + BODY)
        self.assert_solution(report, SOLUTION)

    def test_options_overrule_what_would_be_found(self):
        text = "1 2 3 4 5\n" + as_csv(TABLE, delimiter=" ")
        report = self.report("fit", text, "--delimiter", "space", "--skip", 1)
        self.assert_solution(report, SOLUTION)

    def test_decimals_or_thousands(self):
        text = "x;price\n1,250;2\n2,500;4\n5,000;8\n"
        self.assert_fit_refused(text, 'line 2, column "x": "1,250"', "--decimal")
        self.assert_fit_refused(text.replace(",", "."), '"1.250"', "--decimal")
        for mark, slope in [("comma", 1.6), ("point", 0.0016)]:
            report = self.report("fit", text, "--decimal", mark)
            self.assert_close(report["coefficients"]["x"], slope)

    def test_column_of_thousands_among_decimal_points(self):
        text = "x;price\n" + "".join(f"{900 + i};1.5\n1.{100 + i};2.5\n" for i in range(6))
        self.assert_fit_refused(text, 'line 3, column "x": "1.100"', "--decimal")

    def test_decimal_mark_that_shows_only_far_down(self):
        text = "x;price\n" + "1;2\n2;4\n" * 50000 + "1,250;2,500\n0,5;1\n"
        self.assert_close(self.report("fit", text)["coefficients"]["x"], 2.0)

    def test_many_chunks_with_quoted_line_breaks(self):
        rows = [[*row, f'"{i}"\n,{"x" * (i % 300)}\n'] for i, row in enumerate(TABLE[1:] * 300)]
        table = [[*TABLE[0], "note"], *rows]
        for threads in (1, 4):
            report = self.report("fit", table, "--threads", threads)
            self.assert_solution(report, SOLUTION)
            self.assertEqual(report["rows"], 12000)
        rows[9000], rows[11000] = ["early"], ["late"]
        self.assert_fit_refused([table[0], *rows], "line 27002:", options=["--threads", 4])

    def test_row_longer_than_a_chunk(self):
        text = HEADER + "\n" + BODY.replace(",", " " * 700000 + ",", 1)
        self.assert_solution(self.report("fit", text), SOLUTION)


class Columns(CommandTest):
    def test_missing_values_are_counted_by_column(self):
        table = TABLE
        for line, name, text in [
            (2, "area", ""),
            (3, "area", "NA"),
            (3, "price", "NaN"),
            (4, "town", "n/a"),
        ]:
            table = with_cell(table, line, name, text)
        report = self.report("fit", table)
        self.assert_solution(report, least_squares(*design(TABLE[:1] + TABLE[4:])))
        self.assertEqual(report["rows"], 37)
        phrase = "3 rows with a missing value (2 in area, 1 in town, 1 in price)"
        self.assertIn(phrase, self.train("fit", table).stdout)

    def test_own_missing_markers(self):
        text = as_csv(with_cell(TABLE, 2, "area", "-999")).replace("Elm", "NA")
        report = self.report("fit", text, "--missing", "?,-999")
        self.assertEqual((report["rows"], list(report["coefficients"])[3]), (39, "town=NA"))

    def test_numeric_marker_matches_in_any_notation(self):
        table = with_cell(with_cell(TABLE, 2, "area", "-999.0"), 3, "slope", "?")
        self.assertEqual(self.report("fit", table, "--missing", "? , -999")["rows"], 38)

    def test_spellings_of_a_group_are_one_group(self):
        spellings = ["Elm", "elm", "7", "7.0", "7.5", "ash"]
        table = with_column(TABLE, "street", lambda i: spellings[i % 6])
        self.assertIn("of 4 groups", self.report("fit", table, "--group", "street")["plan"])

    def test_measurements_in_mixed_units_are_no_identifier(self):
        table = with_column(TABLE, "far", lambda i: str(i) + [" mi", " km", " yd", ".5"][i % 4])
        self.assert_fit_refused(table, "far", "is a number among texts")

    def test_category_of_left_out_rows_is_no_input(self):
        report = self.report("fit", [*TABLE, ["1", "2", "3", "Alder", "NA"]])
        self.assert_solution(report, SOLUTION)

    def test_column_with_one_category_left_is_reported(self):
        table = [*with_cells(TABLE, "town", lambda _: "Elm"), ["1", "2", "3", "Alder", "NA"]]
        for command in ("fit", "select"):
            self.assertIn("column town (the same text", self.train(command, table).stdout)

    def test_identifier_is_reported(self):
        table = with_column(TABLE, "owner", lambda i: f"owner {i}")
        self.assertIn("column owner (an identifier", self.train("fit", table).stdout)
        self.assert_fit_refused(table, "occur once", options=["--use", "owner,area"])

    def test_numbers_as_categories(self):
        text = CLEAN.replace("Ash", "01").replace("Elm", "2").replace("Oak", "3+")
        self.assert_fit_refused(text, 'line 4, column "town": "3+"', "--categorical")
        self.assert_solution(self.report("fit", text, "--categorical", "town"), SOLUTION)

    def test_categories_that_differ_in_case(self):
        text = CLEAN.replace("Oak", "elm")
        self.assert_fit_refused(text, 'line 4, column "town": "elm"', '"Elm" on line 3')
        self.assert_solution(self.report("fit", text, "--categorical", "town"), SOLUTION)

    def test_stray_words_name_the_cell(self):
        for name in ("area", "price"):
            for text in ("about 12", "#DIV/0!", "inf", "1e999", "1,5", "12,34.5", "(3)", "0x10"):
                with self.subTest(text):
                    place = f'line 9, column "{name}": "{text}" is not a number'
                    self.assert_fit_refused(with_cell(TABLE, 9, name, text), place)

    def test_numbers_with_units_are_neither_identifiers_nor_categories(self):
        for dress in ("${}", "{} m²", "{}%", "({})"):
            table = with_cells(TABLE, "area", dress.format)
            self.assert_fit_refused(table, 'line 2, column "area"', "plain numbers")

    def test_nearly_unique_text(self):
        table = with_column(TABLE, "owner", lambda i: f"owner {i % 38}")
        self.assert_fit_refused(table, "38 different texts in 40 rows", "--ignore")

    def test_too_many_categories(self):
        table = [["shop", "price"]] + [[f"shop {i // 3}", i] for i in range(30003)]
        self.assert_fit_refused(table, "line 30002", "limit of 10000 categories")

    def test_totals_row(self):
        totals = [sum(Decimal(row[j]) for row in TABLE[1:]) for j in (0, 1, 2, 4)]
        table = [row[:3] + row[4:] for row in TABLE] + [totals]
        self.assert_fit_refused(table, "line 42 holds the totals")
        table[-1][0] = 1700
        table = with_column(table, "name", lambda i: "Total" if i == 40 else f"h{i}", first=True)
        self.assert_fit_refused(table, "line 42 holds the totals")

    def test_malformed_files(self):
        for content, phrase in [
            ("", "is empty"),
            (HEADER, "no rows"),
            (BODY, 'no column "price"'),
            (CLEAN + "1,2,3\n", "line 42: the row has 3 cells, but the header has 5"),
            (CLEAN + "1,200,2,3,Elm,\n", "line 42: the row has 6 cells"),
            (CLEAN + '1,2,3,"Elm,5\n' + BODY, "line 42: a quote is not closed"),
            (CLEAN.replace("slope", "area"), 'more than one column is named "area"'),
            (CLEAN.replace("slope", "town=Elm"), "rename a column"),
            ("price\n1\n2\n", "no column to fit on"),
            ("a,b,price\n1,,3\n,2,3\n", "every row has a missing value"),
            (b"PK\3\4\0\0\xff\n\0\1", "save a workbook as CSV"),
        ]:
            with self.subTest(phrase):
                self.assert_fit_refused(content, phrase)
