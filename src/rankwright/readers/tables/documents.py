"""This module loads a file, or each file in a zip, and decodes its text."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import webencodings

from rankwright.errors import RankwrightError, listing
from rankwright.readers import limits

PREFLIB_ENDINGS = (".soc", ".soi", ".toc", ".toi")
_ENDINGS = (".csv", ".tsv", ".txt", ".xlsx", ".jsonl", ".sav", ".parquet", *PREFLIB_ENDINGS)
ZIP_START = b"PK\x03\x04"
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, UnicodeError)


@dataclass(frozen=True)
class Document:
    """This is one file. `source` is its name in messages, and `member` its name within a zip."""

    source: str
    ending: str
    content: bytes
    member: str = ""

    def text(self, encoding: str | None) -> str:
        if not self.content:
            raise RankwrightError(f"{self.source} is empty.")
        try:
            if encoding:
                text = self.content.decode(encoding).removeprefix("\ufeff")
            else:  # this honours a byte-order mark, as in Excel's "Unicode text"
                text = str(webencodings.decode(self.content, "utf-8", errors="strict")[0])
        except LookupError:
            raise RankwrightError(f"There is no encoding called '{encoding}'.") from None
        except UnicodeDecodeError as error:
            raise self._not_text(encoding, error.start) from None
        if "\0" in text:
            raise self._not_text(encoding, self.content.find(b"\0"))
        return text

    def as_utf8(self, encoding: str | None) -> bytes:
        """Return the content in UTF-8. ASCII is returned as it is, to save copying a large file."""
        is_ascii = self.content and self.content.isascii() and b"\0" not in self.content
        return (
            self.content
            if is_ascii and not encoding
            else self.text(encoding).encode(errors="replace")
        )

    def _not_text(self, encoding: str | None, position: int) -> RankwrightError:
        row = self.content.count(b"\n", 0, position) + 1
        return RankwrightError(
            f"{self.source}, row {row}: this is not text in {encoding or 'UTF-8'}. Save it as "
            "CSV UTF-8 or xlsx, or name its encoding with --encoding: for instance cp1252 for "
            "Excel's CSV in Western Europe and America, or cp932 for Japanese."
        )


def documents_in(path: Path) -> Iterator[Document]:
    """Yield the file itself or, if it is a zip other than a workbook, the tables in it."""
    if not path.is_file():
        raise RankwrightError(f"{path} {'is a folder' if path.is_dir() else 'does not exist'}.")
    limits.refuse_above(limits.FILE_BYTES, path.stat().st_size, "bytes", path)
    whole = Document(str(path), path.suffix.lower(), path.read_bytes())
    if not whole.content.startswith(ZIP_START):
        yield whole
        return
    try:
        with zipfile.ZipFile(io.BytesIO(whole.content)) as archive:
            if any(name.startswith("xl/") for name in archive.namelist()):
                yield whole
            else:
                yield from _members(archive, path)
    except _ZIP_FAULTS as error:
        raise RankwrightError(f"{path} is not a whole xlsx workbook or zip ({error}).") from None


def unpacked_size(archive: zipfile.ZipFile) -> int:
    """Return the size that the zip states. `zipfile` never unpacks more than that."""
    return sum(member.file_size for member in archive.infolist())


def _members(archive: zipfile.ZipFile, path: Path) -> Iterator[Document]:
    limits.refuse_above(limits.FILE_BYTES, unpacked_size(archive), "bytes unpacked", path)
    names = [name for name in archive.namelist() if _may_be_table(PurePosixPath(name))]
    if not names:
        raise RankwrightError(
            f"{path} is a zip with no table in it, only {listing(archive.namelist())}. "
            "Save the survey as CSV or xlsx."
        )
    limits.refuse_above(limits.FILES_IN_ZIP, len(names), "files", path)
    for name in names:
        ending = PurePosixPath(name).suffix.lower()
        yield Document(f"{path}, file '{name}'", ending, archive.read(name), name)


def _may_be_table(name: PurePosixPath) -> bool:
    """Return whether the name has a table's ending, and is not a hidden file added by macOS."""
    return name.suffix.lower() in _ENDINGS and not name.name.startswith(".")
