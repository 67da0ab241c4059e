"""The browser demo: a rehearsal that someone watches and takes part in."""
