"""When people are free, from the roster or in their own words."""
