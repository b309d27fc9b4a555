"""Logs larger than memory: on DuckDB, and on Spark beside two other libraries."""
