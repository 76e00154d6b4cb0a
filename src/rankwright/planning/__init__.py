"""This package plans a study: which tasks to show, and to how many people."""
