"""A module for each lesson, in which ``check_NAME`` checks the reader's function ``NAME``.

A check takes that function. It raises ``checks.Wrong``, or returns the ``Verdict`` of a pass.
"""
