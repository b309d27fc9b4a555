"""What pooling its tables gains a class report, and whether its intervals still cover.

Each cell gives a figure with every result read from a table of its own, and then with pooling, at
the same ε. An error is a root mean square, in points. A margin is the median half-width of a 95%
interval, as a percentage of the scale, in the part's least accurate row.
"""
