"""From a gradebook to a page that can be shared: plan, preview, release once, and write it out.

The privacy unit is a student if ``student=`` names the identifiers, and otherwise a row. Neighbors
differ by adding or removing one, so the class size, the section sizes and the number of missing
grades are protected along with the grades. Only the :class:`Plan` is public.
"""

from dputil.report.mechanism import Release, release
from dputil.report.once import release_once, saved
from dputil.report.page import to_html, write_report
from dputil.report.plan import Plan
from dputil.report.rehearsal import advice, invent_class, preview

__all__ = [
    "Plan",
    "Release",
    "advice",
    "invent_class",
    "preview",
    "release",
    "release_once",
    "saved",
    "to_html",
    "write_report",
]
