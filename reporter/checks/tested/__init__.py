"""Whether the change itself is tested: how its tests ended, which of its lines ran, and whether a test notices it."""
