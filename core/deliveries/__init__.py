"""Deliveries: promised windows, volunteer drivers, and the roads between them."""
