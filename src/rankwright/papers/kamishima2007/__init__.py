"""This package replicates Kamishima and Akaho 2007, on ordering objects by their attributes.

The paper compares Cohen classification (CC), Babington Smith classification (BSC) and its own
Thurstone regression (TR). `grid.py` defines the terms for its artificial data.
"""
