"""Phone calls, out and in. A key is a button."""
