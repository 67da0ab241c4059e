"""The program: its command line, settings, wiring and HTTP server."""
