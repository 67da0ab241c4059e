"""Reads the files that WhatsApp and Telegram write when a chat is exported."""
