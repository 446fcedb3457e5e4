"""The corpora that the shipped models are trained on, one module a source."""
