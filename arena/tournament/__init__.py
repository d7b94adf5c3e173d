"""Formats, the schedule and the director."""
