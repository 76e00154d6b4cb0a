"""This package supports the rules: the config, the plan of jobs, and the output folder."""
