"""Searching and shortening text, for both wings."""
