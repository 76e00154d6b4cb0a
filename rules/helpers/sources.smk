# Besides its data and settings, a job's results depend on our source files and on the libraries.
# The helpers here declare both, so that Snakemake reruns a job when either changes.

import platform
from functools import cache
from importlib.metadata import version

from rankwright.workflow.folder import digest
from rankwright.workflow.sources import LIBRARY, source_files
from rankwright.workflow.stale import stamp_of


def versions_of(*packages):
    return {name: version(name) for name in packages}


# A rule takes one of these as its parameter `software`, so that a new release reruns it.
COMPUTING_VERSIONS = {"python": platform.python_version()}
COMPUTING_VERSIONS |= versions_of("numpy", "scipy", "pandas", "scikit-learn", "numba")
READING_VERSIONS = COMPUTING_VERSIONS | versions_of("openpyxl", "pyarrow", "pyreadstat")
READING_VERSIONS |= versions_of("babel", "webencodings")
WRITING_VERSIONS = COMPUTING_VERSIONS | versions_of("matplotlib", "jinja2", "xlsxwriter")
WRITING_VERSIONS |= versions_of("python-pptx")


def script_and_imports(script, *modules):
    """Return an input function for the stamp of a script and of all our modules that it imports.

    A script may also load modules by name, such as the module of the method that it fits. Pass
    those as `modules`. Each is a module's name, or a function from wildcards to a list of names.
    """

    def source_files_of_job(wildcards):
        names = []
        for module in modules:
            names += module(wildcards) if callable(module) else [module]
        return source_files_of_script(script, tuple(names))

    return source_files_of_job


@cache
def source_files_of_script(script, modules):
    file = ROOT / "scripts" / f"{script}.py"
    return [stamp_of({file, *source_files([file], modules)})]


def input_paths(files):
    """Return sorted paths, relative where possible, so that moving a checkout reruns nothing."""
    here = Path.cwd()
    paths = [file.relative_to(here) if file.is_relative_to(here) else file for file in files]
    return sorted(map(str, paths))


def ignoring_dates(paths):
    """Return a user's files as inputs whose dates do not count, since a new export may look older.

    The rule must also take their `file_digests` as a parameter, which tells it of a change.
    That is all that declares a path with braces, which Snakemake would take for a wildcard.
    """
    return [ancient(path) for path in paths if Path(path).is_file() and "{" not in str(path)]


def file_digests(paths):
    """Return a hash of each file's content. A missing file is left for the job to report."""
    return [digest(path) for path in paths if Path(path).is_file()]


TEMPLATES = [stamp_of((LIBRARY / "report" / "templates").iterdir())]
