"""The outside world, apart from the chat platforms."""
