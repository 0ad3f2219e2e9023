"""What test runners, linters and builders print."""
