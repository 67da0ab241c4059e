"""Exercise promises: counted repetitions, and the TV that waits for them."""
