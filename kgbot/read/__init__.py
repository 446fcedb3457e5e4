"""Files become Documents: one module a format, chosen in `formats`."""
