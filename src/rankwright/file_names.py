"""This module turns names that users chose into safe file names."""

import hashlib
import re


def file_name(name: str) -> str:
    """Return the name in a form that is safe in a path.

    Spaces become underscores. If anything else has to change, a short hash is appended so that
    different names stay different.
    """
    spaceless = name.replace(" ", "_")
    safe = re.sub(r"[^\w.-]+|^[.-]", "_", spaceless)[:50]
    if safe == spaceless:
        return safe
    return f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"
