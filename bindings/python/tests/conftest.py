import numpy as np
import pytest
from problems import regression


@pytest.fixture
def data():
    """120 rows, so that 3, 4, 5, 6 and 10 folds are equal and pooling equals averaging."""
    return regression(120, 8)


@pytest.fixture
def weights():
    return np.random.default_rng(1).uniform(0.2, 3, 120)
