"""The work that no method avoids, for each kind of job."""

import scipy.sparse as sp

from contest import Work

EIGENVECTOR_FACTORIZATIONS = 10  # eigenvectors cost as many flops as this many Cholesky factors


def scan(x, products=1):
    """One read of x, and its product with some vectors."""
    if sp.issparse(x):
        return Work(2 * products * x.nnz, x.data.nbytes + x.indices.nbytes)
    return Work(2 * products * x.size, x.nbytes)


def gram_of_shape(rows, columns, factorizations=1):
    """One triangle of the smaller Gram matrix, and Cholesky factors of that size."""
    order = min(rows, columns)
    return Work(rows * columns * (order + 1) + factorizations * order**3 / 3, 8 * rows * columns)


def gram(x, factorizations=1):
    return scan(x, factorizations) if sp.issparse(x) else gram_of_shape(*x.shape, factorizations)


def fits(spec, x, splits=0):
    """A fit or a path on all rows, and on the training rows of each split."""
    n, p = x.shape
    points = 1 if spec.grid is None else len(spec.grid)
    is_smooth = spec.method in ("ols", "ridge")
    if sp.issparse(x) or (n <= p and (spec.search or not is_smooth)):
        return scan(x, splits + 1)  # screening may spare all but one gradient for each fit
    if splits == n:
        return leave_one_out(x, points, is_smooth)
    return gram(x, splits + 1 if is_smooth else 0)


def leave_one_out(x, points, is_smooth):
    """The Gram matrix, the rows in its basis, and each row's residual at each lambda."""
    n, p = x.shape
    flops = gram(x, EIGENVECTOR_FACTORIZATIONS if is_smooth and points > 1 else 1).flops
    if n > p:
        flops += n * p * p
    products = 2 if is_smooth else 1  # the leverages too
    return Work(flops + 2 * products * n * min(n, p) * points, x.nbytes)
