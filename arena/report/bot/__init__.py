"""The figures, charts and advice on one bot's page."""
