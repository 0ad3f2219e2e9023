"""Reads what a change did to the tests, and whether it touched any code. Pure functions of paths and bytes."""
