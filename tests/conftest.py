import os
import shutil
import subprocess
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import HealthCheck, settings
from threadpoolctl import threadpool_limits

# Tests run side by side, and their threads would only wait for each other.
threadpool_limits(1)

settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parent.parent


@pytest.fixture(scope="session")
def fixtures(root):
    return root / "tests" / "fixtures"


@pytest.fixture(scope="session")
def outside_data():
    """The folder of data sets that may not be redistributed."""
    folder = os.environ.get("RANKWRIGHT_TEST_DATA")
    if not folder:
        pytest.skip("RANKWRIGHT_TEST_DATA does not name the folder of outside data sets")
    return Path(folder).resolve()


@pytest.fixture
def write(tmp_path):
    """Save text in a scratch folder, and give the file's path."""

    def save(text, name="survey.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


@pytest.fixture
def served(tmp_path):
    """The address of a local server of `tmp_path`."""
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
    server.server_close()


@pytest.fixture
def mock_sushi(tmp_path):
    """Random numbers in the form of the 2016 SUSHI files."""
    folder, rng = tmp_path / "mock sushi", np.random.default_rng(0)
    folder.mkdir()
    items = np.column_stack([rng.integers(2, size=(100, 3)), rng.random((100, 4)).round(3)])
    lines = [
        f"{at}\tfish_{at}\t" + "\t".join(map("{:g}".format, row)) for at, row in enumerate(items)
    ]
    (folder / "sushi3.idata").write_text("\n".join(lines))
    people = np.column_stack([10 * np.arange(5000), rng.integers(5, size=(5000, 10))])
    np.savetxt(folder / "sushi3.udata", people, "%d", "\t")
    for name, n_items in (("a", 10), ("b", 100)):
        orders = rng.random((5000, n_items)).argsort(axis=1)[:, :10]
        path, rows = folder / f"sushi3{name}.5000.10.order", np.insert(orders, [0, 0], [0, 10], 1)
        np.savetxt(path, rows, "%d", header=f"{n_items} 1", comments="")
    return folder


# Loads the report in a frame as narrow as a phone, and writes down what the browser made of it.
PROBE = """<meta charset="utf-8"><iframe src="report.html" width="400"></iframe><script>
onload = () => {
  const page = frames[0].document, all = selector => [...page.querySelectorAll(selector)];
  STEPS
  facts.fetched = frames[0].performance.getEntriesByType("resource").map(entry => entry.name);
  facts.overflow = [page.documentElement.scrollWidth - page.documentElement.clientWidth];
  for (const [kind, values] of Object.entries(facts))
    for (const value of values)
      Object.assign(document.body.appendChild(document.createElement("p")),
                    {className: kind, textContent: value});
};
</script>"""


@pytest.fixture
def browse(tmp_path):
    """Run JavaScript that sets `facts` on a folder's report, and give a look-up for them."""
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on the PATH")

    def run(folder, steps):
        shutil.copy(folder / "report.html", tmp_path)
        (tmp_path / "probe.html").write_text(PROBE.replace("STEPS", steps))
        command = [
            *("chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run"),
            *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
            *("--allow-file-access-from-files", f"--user-data-dir={tmp_path / 'profile'}"),
            *["--no-sandbox"] * (os.geteuid() == 0),
            *("--dump-dom", (tmp_path / "probe.html").as_uri()),
        ]
        done = subprocess.run(command, capture_output=True, timeout=120, check=True)
        seen = BeautifulSoup(done.stdout, "html.parser")
        return lambda kind: [line.text for line in seen.select(f"p.{kind}")]

    return run
