"""Alexa: a channel that listens and replies. It cannot start a conversation, and never approves."""

NAME = "alexa"
PATH = "/alexa"
REMINDERS_PERMISSION = "alexa::alerts:reminders:skill:readwrite"
