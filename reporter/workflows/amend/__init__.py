"""`reporter amend`."""
