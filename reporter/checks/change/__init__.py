"""What a change shows by itself, and what the repository asks of its evidence."""
