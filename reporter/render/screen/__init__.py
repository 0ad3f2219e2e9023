"""The first screen, which opens the report and is the whole of a pull request comment.

`view` puts it together from one module for each of a reviewer's questions.
"""
