"""Promises and reminders: tracked, nudged, and closed on proof or recorded as missed."""
