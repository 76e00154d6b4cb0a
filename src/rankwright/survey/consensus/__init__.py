"""This package estimates the overall order of the items, and counts how people placed them."""
