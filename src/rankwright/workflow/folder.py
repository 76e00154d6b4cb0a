"""A user's output folder: one run at a time, and nothing of theirs overwritten."""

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
# The report comes last, so that a new report means that the other files are new too.
SURVEY_FILES = (
    *(f"{table}.csv" for table in TABLES),
    *("tables.xlsx", "completions.npz", "market.npz", "summary.json", "reading.yaml", "model.json"),
    "report.html",
)
STUDY_FILES = ("tables.xlsx", "report.html")
CHARTS = "charts"


def question_folders(questions: Sequence[str]) -> list[str]:
    """The numbers keep them in sequence, and apart where a file system ignores case."""
    return [f"{number}-{file_name(question)}" for number, question in enumerate(questions, 1)]


def survey_files(results: Path, questions: Sequence[str] | None) -> list[str]:
    """The files of one survey, or of several `questions`. Only `results` tell which charts."""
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
    """The folder's work area. Unlike Snakemake's, this lock ends however the process dies."""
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


def _ledger(folder: Path) -> Path:
    """Holds an empty file named after the digest of everything that we ever put in the folder."""
    return folder / WORK / "published"


def refuse_to_overwrite(folder: Path, inputs: list[str], names: Sequence[str]) -> None:
    existing = [folder / name for name in names if os.path.lexists(folder / name)]
    theirs = [
        path.relative_to(folder)
        for path in existing
        if not path.is_file()
        or not (_ledger(folder) / digest(path)).exists()
        or any(map(path.samefile, inputs))
    ]
    if theirs:
        raise RankwrightError(
            f"{folder} holds {listing(theirs)}, which the results would replace, but which you "
            "wrote, edited or gave as input. Move it, or choose another --out."
        )


def publish_survey(
    results: Path, folder: Path, inputs: list[str], questions: Sequence[str] | None
) -> None:
    """Also take away the last run's other files, which would pass for this one's."""
    from rankwright.files import read_json, write_json

    names = survey_files(results, questions)
    record = folder / WORK / "files.json"
    earlier = read_json(record) if record.exists() else SURVEY_FILES
    publish(results, folder, inputs, names)
    stale = [folder / name for name in earlier if name not in names]
    is_input = {Path(path).resolve() for path in inputs}.__contains__
    withdraw(folder, [path for path in stale if not is_input(path.resolve())])
    for parent in sorted({path.parent for path in stale} - {folder}, reverse=True):
        with suppress(OSError):  # unless it is empty
            parent.rmdir()
    write_json(record, names)


def publish(results: Path, folder: Path, inputs: list[str], names: Sequence[str]) -> None:
    """Copy a finished analysis into the folder. No file is replaced until every copy is whole.

    An empty file does not suit the survey, so it is not copied, and an earlier run's is taken away.
    """
    from rankwright.files import replacing

    refuse_to_overwrite(folder, inputs, names)
    _ledger(folder).mkdir(exist_ok=True)
    empty = [name for name in names if not (results / name).stat().st_size]
    with ExitStack() as stack:
        for name in reversed([name for name in names if name not in empty]):
            new = digest(results / name)
            (_ledger(folder) / new).touch()
            if not (folder / name).exists() or digest(folder / name) != new:
                shutil.copyfile(results / name, stack.enter_context(replacing(folder / name)))
    withdraw(folder, [folder / name for name in empty])


def withdraw(folder: Path, paths: Iterable[Path]) -> None:
    """Delete those of the files that an earlier run put in the folder, and that nobody edited."""
    for path in paths:
        if path.is_file() and (_ledger(folder) / digest(path)).exists():
            path.unlink()


def refuse_foreign_results(folder: Path) -> None:
    """Snakemake replaces its outputs without asking, so they must be an earlier run's."""
    if any((folder / "results").glob("*")) and not (folder / ".snakemake").is_dir():
        raise RankwrightError(f"{folder / 'results'} holds files of yours. Choose another --out.")


def refuse_full_disk(folder: Path) -> None:
    """For a failure of Snakemake's own, which may be unable to log its cause."""
    if shutil.disk_usage(folder).free < 2**20:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder))
