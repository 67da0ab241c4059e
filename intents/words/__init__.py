"""From text to words and the phrases among them, by each language's data."""
