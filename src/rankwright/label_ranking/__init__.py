"""Label ranking: respondents have features."""
