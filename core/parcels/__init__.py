"""Parcels on a porch, and the packet for one that goes missing."""
