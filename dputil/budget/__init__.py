"""What each result promises, a ledger of what has been spent, and a statement for a review board.

Every private result has a ``guarantee``, and a fitted estimator has ``guarantee_``. Every central
release and model takes ``ledger=``. diffprivlib's ``BudgetAccountant`` sees none of these releases,
so keep one :class:`Ledger` for a group of students, and enter diffprivlib's releases in it too.
"""

from dputil.budget.review import Statement, statement
from dputil.core.guarantee import Guarantee
from dputil.core.ledger import BudgetError, Ledger
from dputil.core.rounding import format_loss

__all__ = ["BudgetError", "Guarantee", "Ledger", "Statement", "format_loss", "statement"]
