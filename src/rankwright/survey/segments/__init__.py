"""This package finds out whether the respondents fall into segments, and describes them."""
