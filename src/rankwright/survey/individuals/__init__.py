"""This package estimates what each respondent wants, and whether people differ."""
