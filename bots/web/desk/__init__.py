"""The desk: whose turn it is, in a browser."""
