"""`reporter init`."""
