"""Leave-one-out, cross-validation, significance and verdicts."""
