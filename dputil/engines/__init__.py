"""Records that stay where they are: in a large file, in PostgreSQL or on Spark.

:func:`dputil.tables.release`, and ``counts``, ``sums`` and ``means`` of :mod:`dputil.events`, take
an `Ibis <https://ibis-project.org>`_ table in place of a frame. The engine reads, caps and adds up
the rows. Only totals come back, and get their noise in Python. The intake, the privacy unit and the
guarantee are those of a frame. Every query ends before the ledger is charged.

Python decides what a spelling means. So it also fetches each column's different labels, and those
identifiers and numbers that are text with an unusual spelling. It sends their meanings back as
temporary tables, which the database must allow.

What an engine can't read as a frame is read stops the call, whatever the rules:

- over 200,000 different labels, or unusual spellings, in one column;
- a timestamp with a time zone, and any other timestamp unless the public list is of days;
- a type other than text, a number, yes-or-no or a date;
- text that the engine compares without regard to case, accents or spaces.

The guarantee is about the table as it is passed. A step before it that looks at several students,
such as a rank, a ``limit`` or a reader that guesses a column's type, is not covered.
"""

from dputil.engines.findings import Findings
from dputil.engines.opening import open_csv, open_parquet, open_table

__all__ = ["Findings", "open_csv", "open_parquet", "open_table"]
