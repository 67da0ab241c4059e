"""Finds the promises in an exported chat, and offers to track those still open."""
