"""This package builds a reading from the roles that the user declares, and asks for them.

`roles` checks what `--role` names, `reading` completes it, `columns` does the same for `--columns`,
and `asking` writes the refusal for a file in which no reading is borne out.
"""
