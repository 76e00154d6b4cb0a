"""The analysis of a user's survey."""
