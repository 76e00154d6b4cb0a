"""This package works out what to offer: shares of first choices, and the best menus."""
