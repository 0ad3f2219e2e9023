"""What test runners print."""
