"""The Rankings type and the mathematics that every method shares."""
