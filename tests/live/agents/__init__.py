"""One module for each real agent, with its `DRIVER`."""
