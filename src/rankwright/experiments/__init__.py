"""This package cross-validates methods, for both papers and for users' experiments.

It holds the splits, the noise, the metrics and the significance tests, and names no method or
paper.
"""
