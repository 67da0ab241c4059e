"""The page behind a one-time link, which stands in for buttons where there are none."""
