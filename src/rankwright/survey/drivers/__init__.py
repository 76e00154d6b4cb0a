"""This package estimates what drives the order: attributes, covariates and screen position."""
