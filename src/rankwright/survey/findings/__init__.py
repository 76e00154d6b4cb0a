"""This package writes the report's sentences. Each states a count, or what a test supports."""
