"""Pure functions from a bundle to findings, one module per rule family."""
