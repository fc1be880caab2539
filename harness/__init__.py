"""Specimens, drivers and oracles that the tests and the benchmarks share."""
