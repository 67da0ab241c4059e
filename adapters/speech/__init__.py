"""Turns voice notes into words, on this machine."""
