"""This package reads survey files into `Rankings`. Its entry points are in `read`."""
