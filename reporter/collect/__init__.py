"""From files or a manifest to a sealed bundle."""
