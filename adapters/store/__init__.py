"""Everything that Doorstep keeps, on SQLite or PostgreSQL."""
