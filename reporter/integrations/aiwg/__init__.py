"""AIWG: the profiles under which it starts a program as a worker."""
