"""Releases from a log, in which one student may have any number of rows.

The privacy unit is a student with all of her rows, and neighbors add or remove one student. Each
release first caps what a student contributes, and then adds whole-number noise for that cap. The
caps, the bounds, a ``domain`` and the number of days are public: choose them without looking at
the log.

Every row of a student must bear the same identifier. Spelling doesn't count: 7, 7.0 and "007" are
one student, and so are "Mei" and "mei ". Two students' identifiers must differ by more than that.

An estimate is of the *capped* log. Its interval, from ``low`` to ``high``, allows for the noise,
and not for the rows that the caps dropped. Its ``confidence`` is 95% unless you ask for another.
"""

from dputil.events.discovery import threshold
from dputil.events.grouped import counts, means, sums
from dputil.events.page import to_html
from dputil.events.records import check
from dputil.events.running import RunningTotal

__all__ = ["RunningTotal", "check", "counts", "means", "sums", "threshold", "to_html"]
