"""The real engine on a scratch database, with a pretend clock and pretend phones."""
