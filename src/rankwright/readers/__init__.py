"""Survey files to Rankings, one module a layout."""
