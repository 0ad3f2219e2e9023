"""One module for each wire protocol, with `serves(path)` and `events(reply, request)`, the data of its stream."""
