"""Read a teacher's export as one row for each student, and account for every other row.

Reading adds no privacy. The frame holds true grades, and the account, an error or a warning may
quote a cell: all of them are for the teacher's eyes. :mod:`dputil.report` makes what can be shared.
"""

from dputil.gradebook.account import Gradebook
from dputil.gradebook.example import write_example_gradebook
from dputil.gradebook.reader import read

__all__ = ["Gradebook", "read", "write_example_gradebook"]
