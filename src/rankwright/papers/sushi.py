"""This module reads Toshihiro Kamishima's SUSHI survey, which may not be redistributed."""

import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from rankwright.arrays import Array
from rankwright.errors import RankwrightError
from rankwright.files import Location, replacing

URL = "https://www.kamishima.net/asset/sushi3-2016.zip"
N_RESPONDENTS = 5000
N_ITEMS = 100
LENGTH = 10
LARGEST_FILE = 50_000_000
# A gap in the IDs follows these 1,006 people. We infer that they are nearly the paper's 1,025.
EARLY_IDS_BELOW = 2100
FIRST_AUTHOR_ID = 0
SAMPLES = ("early", "all")
ITEM_COLUMNS = ["style", "major_group", "minor_group", "oiliness", "frequency", "price", "supply"]
# The attributes in Table 8 of Kamishima and Akaho 2007.
ATTRIBUTES = ["style", "minor_group", "oiliness", "frequency", "price", "supply"]
CATEGORICAL = ["style", "minor_group"]
RESPONDENT_COLUMNS = [
    "gender",
    "age",
    "seconds",
    "early_prefecture",
    "early_region",
    "early_side",
    "now_prefecture",
    "now_region",
    "now_side",
    "moved",
]


@dataclass(frozen=True)
class Sushi:
    """Holds the SUSHI survey, in which 5,000 people each ordered two sets of ten kinds of sushi.

    Attributes:
        orders_a: A respondent × place array of item numbers. Everybody got the same ten items.
        orders_b: The same for set B, in which each person got ten of 100 items. Its item numbers
            are not those of set A.
        items: The attributes of set B's items.
        respondents: What is known of each respondent, indexed by ID.
    """

    orders_a: Array
    orders_b: Array
    items: pd.DataFrame
    respondents: pd.DataFrame

    @property
    def early(self) -> Array:
        return self.respondents.index < EARLY_IDS_BELOW

    def sample(self, name: str) -> Array:
        """Return set B's orders from the `early` respondents, or from `all`."""
        return self.orders_b[self.early] if name == "early" else self.orders_b

    def ids(self, sample: str) -> Array:
        """Return the IDs of that sample's respondents."""
        ids = self.respondents.index.to_numpy()
        return ids[self.early] if sample == "early" else ids


def download_sushi(url: str, target: Location) -> None:
    """Fetch the author's zip. Its hash is not published, so its content is checked instead."""
    advice = (
        "Get sushi3-2016.zip from https://www.kamishima.net/sushi/ and pass it, or its folder, "
        "as --config sushi=PATH (--sushi PATH for the command, or sushi=PATH in Python)."
    )
    import pooch

    with replacing(target) as scratch:
        try:
            pooch.HTTPDownloader(timeout=30)(url, scratch, None)
        except OSError as error:
            raise RankwrightError(
                f"SUSHI could not be downloaded from {url} ({error}). {advice}"
            ) from None
        try:
            read_sushi(scratch)
        except RankwrightError as error:
            cause = str(error).replace(str(scratch), "the download")
            raise RankwrightError(f"SUSHI from {url} is corrupt: {cause} {advice}") from None


def read_sushi(source: Location) -> Sushi:
    """Read the author's zip or its unpacked folder, and check the shape of every file."""
    path = Path(source)
    if not path.exists():
        raise RankwrightError(f"The SUSHI folder or zip {path} does not exist.")
    items = _read_numbers(path, "sushi3.idata", N_ITEMS, 9)
    people = _read_numbers(path, "sushi3.udata", N_RESPONDENTS, 11)
    if not np.array_equal(items[:, 0], np.arange(N_ITEMS)):
        raise RankwrightError(f"sushi3.idata in {path}: the items are not numbered 0 to 99.")
    table = pd.DataFrame(items[:, 2:], columns=ITEM_COLUMNS)[ATTRIBUTES]
    table[CATEGORICAL] = table[CATEGORICAL].astype(int).astype("category")
    ids = people[:, 0].astype(int)
    respondents = pd.DataFrame(people[:, 1:], ids, RESPONDENT_COLUMNS)
    return Sushi(
        _read_orders(path, "a", LENGTH), _read_orders(path, "b", N_ITEMS), table, respondents
    )


def _read_orders(source: Path, item_set: str, n_items: int) -> Array:
    name = f"sushi3{item_set}.5000.10.order"
    orders = _read_numbers(source, name, N_RESPONDENTS, 2 + LENGTH)[:, 2:].astype(np.intp)
    repeats = (np.diff(np.sort(orders, axis=1), axis=1) == 0).any(axis=1)
    unknown = ((orders < 0) | (orders >= n_items)).any(axis=1)
    wrong = repeats | unknown
    if wrong.any():
        raise RankwrightError(
            f"{name} in {source}, order {wrong.argmax() + 1}: "
            f"expected ten different items numbered below {n_items}."
        )
    return orders


def _read_numbers(source: Path, name: str, n_rows: int, n_columns: int) -> Array:
    rows = []
    for number, line in enumerate(_read_bytes(source, name).splitlines(), 1):
        is_header = number == 1 and name.endswith("order")
        if is_header or not line.strip() or line.startswith(b"#"):
            continue
        fields = line.split()
        if name.endswith("idata"):  # the item's name, in any script and any number of words
            fields[1:-7] = [b"0"]
        try:
            rows.append(np.array(fields, dtype=float).reshape(n_columns))
        except ValueError:
            raise RankwrightError(
                f"{name} in {source}, line {number}: expected {n_columns} numeric fields. "
                "The file is truncated or damaged."
            ) from None
    if len(rows) != n_rows:
        raise RankwrightError(
            f"{name} in {source} has {len(rows)} rows, not {n_rows}: it is truncated or damaged."
        )
    return np.array(rows)


def _read_bytes(source: Path, name: str) -> bytes:
    if source.is_dir():
        for path in (source / name, *source.glob(f"*/{name}")):
            if path.is_file():
                return path.read_bytes()
    else:
        try:
            with zipfile.ZipFile(source) as archive:
                for member in archive.infolist():
                    if Path(member.filename).name == name and member.file_size < LARGEST_FILE:
                        return archive.read(member)
        except (zipfile.BadZipFile, zlib.error, EOFError):
            raise RankwrightError(
                f"{source} is neither a folder nor a complete zip file."
            ) from None
    raise RankwrightError(f"{source} holds no {name}, so it is not the SUSHI data.")
