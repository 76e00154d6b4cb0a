"""The answers as the tables that the user gets. Each table asks only for the answers it needs."""
