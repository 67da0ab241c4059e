"""Repairs: from the first report of a fault to every home confirming the fix."""
