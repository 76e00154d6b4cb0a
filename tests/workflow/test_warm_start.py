import signal
import sys
import time

import pytest
from snakemake.benchmark import BenchmarkRecord, benchmarked

from rankwright.workflow.warm_start import WarmStart

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its jobs")


@pytest.fixture
def exit_code(tmp_path):
    server = WarmStart()
    server.start()

    def run(code):
        (tmp_path / "job.py").write_text(code)
        request = {"script": str(tmp_path / "job.py"), "modules": [], "tmpdir": None}
        return server._exit_code(request, BenchmarkRecord())

    yield run
    server.stop()


def test_a_quick_job_is_still_there_when_a_busy_snakemake_begins_to_measure(exit_code, monkeypatch):
    def late(*arguments):
        time.sleep(0.3)
        return benchmarked(*arguments)

    monkeypatch.setattr("rankwright.workflow.warm_start.benchmarked", late)
    assert exit_code("pass") == 0


def test_a_job_that_fails_or_is_killed_gives_its_exit_code(exit_code):
    assert exit_code("raise SystemExit(3)") == 3
    assert exit_code("import os; os.kill(os.getpid(), 9)") == -signal.SIGKILL
    assert exit_code("pass") == 0
