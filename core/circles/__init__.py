"""Circles: small groups that Doorstep hosts, by relaying between members on any channel."""
