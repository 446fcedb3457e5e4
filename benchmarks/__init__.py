"""Commands that measure kgbot. Each runs as `python -m benchmarks.NAME`."""
