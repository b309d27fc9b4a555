"""How often private odds ratios are right, at what width, and beside those of diffprivlib."""
