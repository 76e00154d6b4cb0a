import os
import shutil
import subprocess

import pytest
from bs4 import BeautifulSoup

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
