"""This package holds `RankingEnsemble` and its members, the regressions that it blends."""
