"""Groups of respondents: each group's estimates, and where the groups differ."""
