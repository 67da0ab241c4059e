"""Signing in to the desk from a chat."""
