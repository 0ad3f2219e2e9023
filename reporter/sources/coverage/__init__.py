"""Reads coverage files, and finds the files of the repository that they speak of."""
