"""This package turns the answers into the user's tables. Each computes only what it needs."""
