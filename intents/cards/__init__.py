"""Words about oneself: what belongs on a card, what stays private, and what it is about."""
