"""What the agents and git call. A hook on a command loads only the cheap parts of the standard library."""
