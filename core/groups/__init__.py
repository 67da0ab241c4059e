"""Groups on a platform: saying hello, and letting their members join."""
