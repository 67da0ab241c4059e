"""Check-ins and calls for help: someone always finds out whether an elder is all right."""
