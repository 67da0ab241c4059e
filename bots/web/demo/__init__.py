"""The demo page: phones side by side, a clock, and the cases."""
