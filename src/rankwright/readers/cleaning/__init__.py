"""This package turns `Entries` into `Responses` and counts what it drops; see `finish`."""
