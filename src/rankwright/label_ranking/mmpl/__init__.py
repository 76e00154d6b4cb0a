"""This package implements MM-PL, the Plackett-Luce mixture of Grbovic, Djuric and Vucetic 2012."""
