"""One module a check. Those with a function `main` are commands of `python -m benchmarks`."""
