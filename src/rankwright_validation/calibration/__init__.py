"""This package simulates surveys with a known truth, to measure how often the analysis is right."""
