"""Driving a plan on paper: routers, the check on what they return, and the times."""
