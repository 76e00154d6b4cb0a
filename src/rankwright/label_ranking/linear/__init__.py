"""These label rankers are linear in the features."""
