"""This package compares our speed, memory and accuracy with other packages, the "peers"."""
