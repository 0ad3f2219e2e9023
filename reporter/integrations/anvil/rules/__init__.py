"""The task tracker's record: claims, proofs, submissions and their gates."""
