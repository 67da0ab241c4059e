"""What Ring, Home Assistant, Frigate, Bee and any other device send, as signals."""
