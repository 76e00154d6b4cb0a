"""This package analyses a user's survey."""
