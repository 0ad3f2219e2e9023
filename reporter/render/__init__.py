"""From a bundle and its verdict to Markdown and machine formats."""
