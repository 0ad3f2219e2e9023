"""Whether a release can ship, given the verdicts on its evidence."""
