"""Benchmarks, to be run from the root of a checkout. `python -m bench` measures speed, and `-m bench.NAME` the rest."""
