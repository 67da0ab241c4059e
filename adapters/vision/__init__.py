"""Optional local models that look at pictures and clips."""
