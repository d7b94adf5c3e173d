"""The tables, charts and highlights on a tournament's page."""
