"""Reads deadlines, ranges and repeats out of everyday words."""
