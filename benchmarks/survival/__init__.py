"""Retention curves: their error, the coverage of their bands, and their memory."""
