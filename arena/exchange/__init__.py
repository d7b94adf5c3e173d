"""Results as files: read from elsewhere, and written for other programs."""
