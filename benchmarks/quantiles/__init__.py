"""Percentiles: their error beside OpenDP and diffprivlib, their coverage, and their memory."""
