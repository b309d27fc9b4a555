"""Coverage, false positives and power of dputil.stats, by simulation.

Columns marked a/r use the default neighbors, add/remove, and the others use replace. The last is
SciPy's method on the same samples, with no noise.
"""
