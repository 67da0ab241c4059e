"""Agents of other installs, reached over A2A."""
