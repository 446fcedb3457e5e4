"""Builds the shipped tables: `python -m kgbot.backbone.gazetteers --help`."""
