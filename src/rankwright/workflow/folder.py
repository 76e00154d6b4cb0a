"""This module guards a user's output folder, and copies finished results into it.

Only one run may use the folder at a time, and no file that the user wrote or edited is replaced.
"""

import errno
import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from rankwright.errors import RankwrightError, listing
from rankwright.file_names import file_name
from rankwright.survey.answers import TABLES

WORK = ".rankwright"
EXPORTED_FILES = (
    *(f"{table}.csv" for table in TABLES),
    *("tables.xlsx", "completions.npz", "market.npz", "summary.json", "reading.yaml", "model.json"),
)
# The report comes last, so that a new report means that the other files are new too.
SURVEY_FILES = (*EXPORTED_FILES, "slides.pptx", "report.html")
STUDY_FILES = ("tables.xlsx", "slides.pptx", "report.html")
CHARTS = "charts"


def question_folders(questions: Sequence[str]) -> list[str]:
    """Return a numbered folder name for each question.

    The numbers keep the folders in order, and distinct on a file system that ignores case.
    """
    return [f"{number}-{file_name(question)}" for number, question in enumerate(questions, 1)]


def survey_files(results: Path, questions: Sequence[str] | None) -> list[str]:
    """Return the result files of one survey, or of a study of several `questions`.

    The charts differ from survey to survey, so those that exist under `results` are listed.
    """
    folders = [""] if questions is None else question_folders(questions)
    paths = []
    for folder in map(Path, folders):
        charts = sorted(path.name for path in (results / folder / CHARTS).glob("[!.]*"))
        paths += [folder / CHARTS / name for name in charts]
        paths += [folder / name for name in SURVEY_FILES]
    return [*map(str, paths), *([] if questions is None else STUDY_FILES)]


def digest(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def locked(folder: Path) -> Iterator[Path]:
    """Lock the folder and yield its work area. Unlike Snakemake's, the lock ends with a kill."""
    work = folder / WORK
    work.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(work / "lock").acquire(blocking=False)
    except Timeout:
        raise RankwrightError(
            f"Another run is using {folder}. Wait for it, or choose another --out."
        ) from None
    with held:
        yield work


def _published_digests(folder: Path) -> Path:
    """Return the folder that has an empty file named after the digest of each file we wrote."""
    return folder / WORK / "published"


def refuse_to_overwrite(folder: Path, inputs: list[str], names: Sequence[str]) -> None:
    """Raise an error if a result would replace a file that the user wrote, edited or gave us."""
    existing = [folder / name for name in names if os.path.lexists(folder / name)]
    user_files = [
        path.relative_to(folder)
        for path in existing
        if not path.is_file()
        or not (_published_digests(folder) / digest(path)).exists()
        or any(map(path.samefile, inputs))
    ]
    if user_files:
        raise RankwrightError(
            f"{folder} holds {listing(user_files)}, which the results would replace, but which you "
            "wrote, edited or gave as input. Move it, or choose another --out."
        )


def publish_survey(
    results: Path, folder: Path, inputs: list[str], questions: Sequence[str] | None
) -> None:
    """Copy a survey's results to the folder, and delete those left over from the last run."""
    from rankwright.files import read_json, write_json

    names = survey_files(results, questions)
    record = folder / WORK / "files.json"
    earlier = read_json(record) if record.exists() else SURVEY_FILES
    publish(results, folder, inputs, names)
    stale = [folder / name for name in earlier if name not in names]
    is_input = {Path(path).resolve() for path in inputs}.__contains__
    delete_published(folder, [path for path in stale if not is_input(path.resolve())])
    for parent in sorted({path.parent for path in stale} - {folder}, reverse=True):
        with suppress(OSError):  # only an empty folder is removed
            parent.rmdir()
    write_json(record, names)


def publish(results: Path, folder: Path, inputs: list[str], names: Sequence[str]) -> None:
    """Copy finished results into the folder. No file is replaced until every copy is complete.

    An empty result means that the file does not apply to this survey. It is not copied, and an
    earlier run's version is deleted.
    """
    from rankwright.files import replacing

    refuse_to_overwrite(folder, inputs, names)
    _published_digests(folder).mkdir(exist_ok=True)
    empty = [name for name in names if not (results / name).stat().st_size]
    with ExitStack() as stack:
        for name in reversed([name for name in names if name not in empty]):
            new = digest(results / name)
            (_published_digests(folder) / new).touch()
            if not (folder / name).exists() or digest(folder / name) != new:
                shutil.copyfile(results / name, stack.enter_context(replacing(folder / name)))
    delete_published(folder, [folder / name for name in empty])


def delete_published(folder: Path, paths: Iterable[Path]) -> None:
    """Delete those of the files that an earlier run put in the folder, and that nobody edited."""
    for path in paths:
        if path.is_file() and (_published_digests(folder) / digest(path)).exists():
            path.unlink()


def refuse_foreign_results(folder: Path) -> None:
    """Raise an error if results/ is not from an earlier run, since Snakemake would overwrite it."""
    if any((folder / "results").glob("*")) and not (folder / ".snakemake").is_dir():
        raise RankwrightError(f"{folder / 'results'} holds files of yours. Choose another --out.")


def refuse_full_disk(folder: Path) -> None:
    """Raise an error if the disk is full. Snakemake may then have failed without logging why."""
    if shutil.disk_usage(folder).free < 2**20:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder))
