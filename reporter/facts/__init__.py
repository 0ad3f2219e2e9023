"""From text to facts: what a line does, what a runner printed, and what a message states."""
