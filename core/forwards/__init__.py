"""Forwarded words are someone else's. Doorstep asks whose, and that person's button decides."""
