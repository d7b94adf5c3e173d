"""The small parent process of each confined one: it starts it, watches its limits and cleans up.

It lives outside the sandbox and outlives a killed worker, which it notices by its channel
closing. It is loaded as a top-level package and imports little, since every bot start pays for it.
"""
