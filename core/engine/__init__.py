"""Turns in, one transaction, messages out. The engine knows no job and no platform."""
