"""One module per format: recognise a file by its content and stream it into records."""
