"""Asks a language model for an answer in a given shape, within limits."""
