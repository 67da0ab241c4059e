"""From words to readings."""
