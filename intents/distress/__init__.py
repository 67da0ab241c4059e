"""A small trained model of how much some words sound like a call for help."""
