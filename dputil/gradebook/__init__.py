"""Read a teacher's export as one row for each student, and account for every other row.

Reading adds no privacy. The frame holds true grades, and the account quotes the skipped rows: both
are for the teacher's eyes. An error gives row numbers, and quotes no student's cell.
:mod:`dputil.report` makes what can be shared.
"""

from dputil.gradebook.account import Gradebook
from dputil.gradebook.example import write_example_gradebook
from dputil.gradebook.reader import read

__all__ = ["Gradebook", "read", "write_example_gradebook"]
