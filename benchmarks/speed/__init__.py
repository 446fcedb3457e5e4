"""The sections of `python -m benchmarks`, and how their figures are kept and shown."""
