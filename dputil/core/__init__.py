"""What every mechanism shares, each idea once. It imports no other part of ``dputil``.

Most of it is for the library's own use. :mod:`dputil.budget` offers the guarantee and the ledger.
"""

from dputil.core.cautions import AssumptionWarning
from dputil.core.randomness import generator

__all__ = ["AssumptionWarning", "generator"]
