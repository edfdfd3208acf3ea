"""Sample tables, a way to run the command, and least squares in exact arithmetic."""

import csv
import io
import json
import os
import random
import subprocess
import tempfile
import unittest
from fractions import Fraction
from pathlib import Path

COMMAND = os.environ["REGFIT_COMMAND"]
SOURCE = Path(__file__).resolve().parent.parent
TOWNS = {"Ash": 0, "Elm": 40, "Oak": -25}
TERMS = ["area", "slope", "noise", "town=Elm", "town=Oak"]


def houses(count=40, seed=1):
    """A header and rows, all as text. The price does not depend on the noise."""
    rng = random.Random(seed)
    rows = [["area", "slope", "noise", "town", "price"]]
    for i in range(count):
        area, slope, town = rng.uniform(900, 2500), rng.gauss(0, 3), list(TOWNS)[i % 3]
        price = 50 + 0.1 * area - 4 * slope + TOWNS[town] + rng.gauss(0, 5)
        rows.append([f"{area:.1f}", f"{slope:.2f}", f"{rng.random():.4f}", town, f"{price:.2f}"])
    return rows


def with_column(table, name, value_of, first=False):
    cells = [name, *(str(value_of(i)) for i in range(len(table) - 1))]
    return [[cells[i], *row] if first else [*row, cells[i]] for i, row in enumerate(table)]


def with_cell(table, line, name, text):
    changed = [list(row) for row in table]
    changed[line - 1][table[0].index(name)] = text
    return changed


def with_cells(table, name, change):
    at = table[0].index(name)
    return [table[0]] + [[*row[:at], change(row[at]), *row[at + 1 :]] for row in table[1:]]


def as_csv(table, **style):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **style}).writerows(table)
    return text.getvalue()


def design(table):
    """The inputs of each house in the order of TERMS, and the prices."""
    x = [[*map(Fraction, row[:3]), row[3] == "Elm", row[3] == "Oak"] for row in table[1:]]
    return x, [Fraction(row[4]) for row in table[1:]]


def least_squares(x, y, penalties=None):
    """The intercept and the coefficients, by elimination on the normal equations."""
    rows = [[1, *inputs, y[i]] for i, inputs in enumerate(x)]
    size = len(rows[0]) - 1
    system = [
        [Fraction(sum(row[i] * row[j] for row in rows)) for j in range(size + 1)]
        for i in range(size)
    ]
    for i, penalty in enumerate(penalties or [], 1):
        system[i][i] += penalty
    for i in range(size):
        system[i] = [entry / system[i][i] for entry in system[i]]
        for k in set(range(size)) - {i}:
            system[k] = [entry - system[k][i] * system[i][j] for j, entry in enumerate(system[k])]
    return [row[-1] for row in system]


def predict(solution, inputs):
    return solution[0] + sum(solution[j] * value for j, value in enumerate(inputs, 1))


def refit_error(x, y, splits):
    """The mean squared error over (training rows, test rows) pairs."""
    squares = []
    for train, test in splits:
        solution = least_squares([x[i] for i in train], [y[i] for i in train])
        squares += [(y[i] - predict(solution, x[i])) ** 2 for i in test]
    return sum(squares) / len(squares)


class CommandTest(unittest.TestCase):
    """Each test runs in a folder of its own."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, content, name="data.csv"):
        if isinstance(content, list):
            content = as_csv(content)
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def regfit(self, *arguments, status=0, **settings):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        done = subprocess.run(
            [COMMAND, *map(str, arguments)],
            cwd=self.folder,
            encoding="utf-8",
            errors="replace",
            check=False,
            **{**streams, **settings},
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def train(self, command, content, *options, target="price", **settings):
        arguments = [*command.split(), self.write(content), "--target", target, *options]
        return self.regfit(*arguments, **settings)

    def report(self, command, content, *options, **settings):
        return json.loads(self.train(command, content, "--json", *options, **settings).stdout)

    def assert_refused(self, done, *phrases):
        self.assertEqual(done.stdout, "")
        for phrase in phrases:
            self.assertIn(phrase, done.stderr)

    def assert_fit_refused(self, content, *phrases, options=()):
        self.assert_refused(self.train("fit", content, *options, status=1), *phrases)

    def assert_close(self, actual, expected, path=""):
        """Equal, but for a relative 1e-9 in numbers, all through lists and objects."""
        if isinstance(expected, dict):
            self.assertEqual(list(actual), list(expected), path)
            for key in expected:
                self.assert_close(actual[key], expected[key], f"{path}/{key}")
        elif isinstance(expected, list):
            self.assertEqual(len(actual), len(expected), path)
            for i, item in enumerate(expected):
                self.assert_close(actual[i], item, f"{path}/{i}")
        elif isinstance(expected, (float, Fraction)):
            self.assertAlmostEqual(actual, float(expected), delta=1e-9 * abs(expected), msg=path)
        else:
            self.assertEqual(actual, expected, path)

    def assert_solution(self, report, solution):
        self.assert_close([report["intercept"], *report["coefficients"].values()], solution)
