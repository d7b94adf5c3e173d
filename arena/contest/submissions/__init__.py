"""An upload, from its receipt to its verdict."""
