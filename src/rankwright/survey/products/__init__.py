"""This package estimates what products' features are worth, and what share a product would win."""
