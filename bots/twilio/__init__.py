"""WhatsApp, texts and calls through Twilio."""
