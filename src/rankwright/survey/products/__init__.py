"""Choices among products: what each feature is worth, and what share a product would win."""
