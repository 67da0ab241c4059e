"""Proof from the real world: sensors, what they close, and the files that are kept."""
