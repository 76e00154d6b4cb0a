"""These label rankers aggregate the rankings of the nearest respondents."""
