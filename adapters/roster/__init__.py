"""The roster's columns, and the ways in which people fill them in."""
