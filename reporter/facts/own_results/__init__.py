"""Joins the tests that a parse finds to the names that a run gave."""
