"""Benchmarks. `python -m benchmarks [NAME...] [--quick]` runs each `bench_NAME.py`."""
