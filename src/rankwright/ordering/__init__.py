"""Supervised ordering: items have attributes."""
