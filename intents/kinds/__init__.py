"""One file for each kind of thing that a message can be."""
