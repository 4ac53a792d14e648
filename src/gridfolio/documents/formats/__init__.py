"""Each format's bytes as pages and tables."""
