"""The live site: requests into calls."""
