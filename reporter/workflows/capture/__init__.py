"""`reporter capture`."""
