"""Servers on loopback that behave like the platforms, and refuse what those would."""
