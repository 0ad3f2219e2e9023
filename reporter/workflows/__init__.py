"""One module or folder for each thing that a user does. Only these know both wings."""
