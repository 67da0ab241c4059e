"""What keeps going between turns: intake, timers, errands and the outbox."""
