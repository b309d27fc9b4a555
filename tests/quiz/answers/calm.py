import numpy as np

from dputil.marginals.consistency import make_consistent, ripple
from dputil.marginals.tables import Table


def agreeing_views(small, large, attributes):
    def view(names, percent):
        rest = np.full((2,) * (len(names) - 1), 1 / 2 ** (len(names) - 1))
        return Table(names, np.multiply.outer([1 - percent / 100, percent / 100], rest))

    views = [view(("job", "a"), small), view(("job", "b", "c", "d")[:attributes], large)]
    return 100 * make_consistent(views)[0].project(["job"]).values[1]


def cell_after_ripple(low, adjacent, other):
    cells = np.array([[-low, adjacent], [other, 100 + low - adjacent - other]]) / 100
    return 100 * ripple(Table(("a", "b"), cells)).values[0, 1]
