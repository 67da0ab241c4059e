"""A device that a whole home speaks to: linking it, and the reminders that are set on it."""
