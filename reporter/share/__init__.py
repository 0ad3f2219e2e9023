"""Reduces a bundle to what may be shared unread: what its verdict rests on, and nothing else."""
