"""This package holds the likelihoods, design matrices, optimisers and covariance estimates."""
