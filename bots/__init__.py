"""The channels: one folder for each place where people talk to Doorstep."""
