"""What a model is asked about unread words, and how much of its answer is believed."""
