"""The JSON API and the reconciliation service."""
