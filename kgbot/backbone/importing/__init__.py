"""Reads checklists into entries: one module a format."""
