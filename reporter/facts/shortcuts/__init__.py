"""Holds a change to a file against what a failed run printed, to see whether it gets round that failure."""
