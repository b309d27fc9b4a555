"""How often the assignments' checks give the wrong verdict.

A verdict is wrong if a right answer loses any points, if a starter or a hard-coded answer earns
any, if a mechanism that breaks its guarantee earns more than half, or if another wrong answer earns
all.
"""
