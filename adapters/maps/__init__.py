"""An OpenStreetMap extract: its roads and addresses, and where a notice lies on it."""
