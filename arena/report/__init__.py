"""A tournament as a static site that works from disk."""

from arena.report.site import replay_link, write_report

__all__ = ["replay_link", "write_report"]
