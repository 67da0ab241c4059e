"""Text messages, whoever carries them."""
