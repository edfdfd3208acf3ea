#!/usr/bin/env python3
"""Checks the output of first_program.c, read from standard input, against the same data.

A fit is right when the gradient of its objective vanishes, so this needs no solver.
"""

import math
import sys
from collections.abc import Iterator

ROWS, COLUMNS = 200, 6
RIDGE_LAMBDA = 2.5
TOLERANCE = 1e-8  # the program prints 12 digits, and a gradient sums 200 terms


def uniforms() -> Iterator[float]:
    state = 1
    while True:
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        yield (state >> 11) / 2**53 - 0.5


def make_rows() -> Iterator[tuple[list[float], float]]:
    """Each row as its inputs, led by a 1 for the intercept, and its response."""
    draws = uniforms()
    for _ in range(ROWS):
        x = [next(draws) for _ in range(COLUMNS)]
        yield [1.0, *x], 1 + 3 * x[0] - 2 * x[3] + next(draws)


def predict(parameters: list[float], x: list[float]) -> float:
    return sum(a * b for a, b in zip(parameters, x, strict=True))


def violation(parameters: list[float], l1: float, l2: float) -> float:
    """The largest breach of an optimality condition."""
    residuals = [(x, y - predict(parameters, x)) for x, y in make_rows()]
    pulls = [2 * sum(x[j] * e for x, e in residuals) for j in range(COLUMNS + 1)]
    breaches = [abs(pulls[0])]
    for pull, beta in zip(pulls[1:], parameters[1:], strict=True):
        excess = abs(pull - 2 * l2 * beta - math.copysign(l1, beta)) if beta else abs(pull) - l1
        breaches.append(excess)
    return max(breaches)


def main() -> None:
    printed = {name: list(map(float, rest)) for name, *rest in map(str.split, sys.stdin)}
    first_row, _ = next(make_rows())
    errors = {
        "ols": violation(printed["ols"], 0, 0),
        "ridge": violation(printed["ridge"], 0, RIDGE_LAMBDA),
        "lasso": violation(printed["lasso"], printed["lambda"][0], 0),
        "first": abs(printed["first"][0] - predict(printed["lasso"], first_row)),
    }
    if not all(error <= TOLERANCE for error in errors.values()):
        sys.exit(f"first_program is wrong, by {errors}")


if __name__ == "__main__":
    main()
