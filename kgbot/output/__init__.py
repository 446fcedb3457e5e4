"""Results as users take them away: rows, tables and annotation formats."""
