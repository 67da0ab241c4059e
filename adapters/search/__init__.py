"""Finds the cards that meet a need."""
