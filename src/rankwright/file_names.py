"""Users' names as they may stand in paths."""

import hashlib
import re


def file_name(name: str) -> str:
    """A name as it stands in paths. If more than spaces must go, a hash keeps it apart."""
    spaceless = name.replace(" ", "_")
    safe = re.sub(r"[^\w.-]+|^[.-]", "_", spaceless)[:50]
    if safe == spaceless:
        return safe
    return f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"
