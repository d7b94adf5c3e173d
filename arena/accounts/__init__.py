"""Who someone is, and what is theirs."""
