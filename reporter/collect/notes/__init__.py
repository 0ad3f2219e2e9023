"""The author's prose: its text, the names in it, and the files that it links to."""
