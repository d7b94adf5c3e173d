"""Redis, RQ jobs and workers. Redis is only the queue: losing it loses no stored game."""
