"""The inputs of the jobs: seeded workloads, and the changes that make them awkward."""

from dataclasses import dataclass, replace

import numpy as np
import scipy.sparse as sp

import workloads


@dataclass(frozen=True)
class Inputs:
    """What the command line can change about every input."""

    seed: int = 0
    row_factor: float = 1.0
    column_factor: float = 1.0

    def shape(self, rows, columns):
        return round(rows * self.row_factor), max(1, round(columns * self.column_factor))


@dataclass(frozen=True)
class Data:
    x: np.ndarray | sp.spmatrix
    y: np.ndarray
    weights: np.ndarray | None = None

    @property
    def label(self):
        return f"{self.x.shape[0]} × {self.x.shape[1]}{' sparse' if self.is_sparse else ''}"

    @property
    def is_sparse(self):
        return sp.issparse(self.x)

    @property
    def is_tall(self):
        return self.x.shape[0] > self.x.shape[1]

    @property
    def row_weights(self):
        return np.ones(len(self.y)) if self.weights is None else self.weights

    def rows(self, index):
        weights = None if self.weights is None else self.weights[index]
        return Data(self.x[index], self.y[index], weights)

    def dense_columns(self, index):
        x = self.x[:, index]
        return replace(self, x=x.toarray() if self.is_sparse else x)


def dense(rows, columns, **options):
    """A function from `Inputs` to `Data`, as is `sparse`."""
    return _source(workloads.dense, rows, columns, options)


def sparse(rows, columns, **options):
    return _source(workloads.sparse, rows, columns, options)


def _source(workload, rows, columns, options):
    return lambda inputs: Data(*workload(*inputs.shape(rows, columns), seed=inputs.seed, **options))


def centred(data):
    return Data(data.x - data.x.mean(axis=0), data.y - data.y.mean())


def row_major(data):
    return replace(data, x=data.x.tocsr() if data.is_sparse else np.ascontiguousarray(data.x))


def strided(data):
    """Every other column of a row-major array, so that neither stride is 1."""
    return replace(data, x=np.repeat(row_major(data).x, 2, axis=1)[:, ::2])


def weighted(data):
    return replace(data, weights=np.random.default_rng(len(data.y)).uniform(0.2, 2, len(data.y)))


def collinear(data):
    """One column repeats another, and one is the sum of two."""
    x = data.x.copy(order="F")
    x[:, -1] = x[:, 0]
    x[:, -2] = x[:, 1] + x[:, 2]
    return replace(data, x=x)


def ill_conditioned(data):
    """The same column space, with a condition number of about 1e8 that no scaling removes."""
    p = data.x.shape[1]
    rotation = np.linalg.qr(np.random.default_rng(p).standard_normal((p, p)))[0]
    return replace(data, x=np.asfortranarray((data.x * np.geomspace(1, 1e-8, p)) @ rotation))


def nearly_exact(data):
    """So little noise that an error worked out from moments would cancel."""
    return replace(data, y=data.x.sum(axis=1) + 1e-5 * data.y)
