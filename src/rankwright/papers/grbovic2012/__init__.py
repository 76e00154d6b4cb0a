"""This package replicates Grbovic, Djuric and Vucetic 2012, on clustering label rankings.

We had only the authors' slides, so "the slides" stands for the paper throughout.
"""
