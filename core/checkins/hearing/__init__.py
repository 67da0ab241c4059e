"""Words that concern a check-in, and which case they are for."""
