"""This module finds or downloads the built-in data sets for experiments that run in Python."""

from pathlib import Path

from rankwright.files import Location
from rankwright.papers.grbovic2012.kebi import download_kebi
from rankwright.papers.sushi import URL, download_sushi
from rankwright.registry import DOWNLOADS


def source_path(source: str | None, **copies: Location | None) -> str:
    """Return the path of a source: the user's copy of it, or else a download in their cache."""
    if source is None:
        return ""
    if copies[source]:
        return str(copies[source])
    import pooch

    path = Path(pooch.os_cache("rankwright")) / DOWNLOADS[source]
    if not path.exists() and source == "sushi":
        download_sushi(URL, path)
    elif not path.exists():
        download_kebi(path)
    return str(path)
