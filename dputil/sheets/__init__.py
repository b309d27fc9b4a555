"""From a file to rows of cells, within stated limits.

Gradebooks, survey exports, data sets and the grader's rosters are all opened here. Reading adds no
privacy. An error gives a row's number, and quotes nothing but headings.
"""

from dputil.sheets.files import Table, read_frame, read_sheets, read_table

__all__ = ["Table", "read_frame", "read_sheets", "read_table"]
