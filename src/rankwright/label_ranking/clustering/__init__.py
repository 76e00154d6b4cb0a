"""This package holds the clustering baselines of Grbovic, Djuric and Vucetic 2012."""
