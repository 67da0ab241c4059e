"""Reads what a repair needs from words: which fault and where, a price, a delay."""
