import numpy as np
from scipy import sparse, stats

from dputil.tables.least_squares import Agreement


def tables_that_agree(first, second, cells, gap):
    rule = sparse.csr_array([[1.0, 1.0] + [-1.0] * cells])
    noisy = np.array([first, second] + [(first + second - gap) / cells] * cells)
    return Agreement(np.ones(2 + cells), rule).adjust(noisy)[:2].sum()


def margin_of_a_gap(first, second):
    gap = np.array([1, -1])
    return stats.norm.ppf(0.975, scale=(gap @ np.diag([first, second]) ** 2 @ gap) ** 0.5)


def one_detailed_table(years, towns, epsilon):
    return np.full((years, towns), stats.laplace.var(scale=1 / epsilon))[0].sum()
