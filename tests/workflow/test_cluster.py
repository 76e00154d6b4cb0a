"""These tests run the workflow through Slurm, on a one-node cluster bound to loopback."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

pytestmark = pytest.mark.cluster

# The srun inside a job ignores SLURM_CONF, so the file has to stand in its usual place.
CONFIG = Path("/etc/slurm/slurm.conf")
SETTINGS = """\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={home}/munge.socket
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
JobCompType=jobcomp/filetxt
JobCompLoc={home}/jobs.txt
NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000
PartitionName=main Nodes=ALL Default=YES
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(ready):
    deadline = time.monotonic() + 60
    while not ready():
        assert time.monotonic() < deadline, "Slurm did not start"
        time.sleep(0.2)


@contextmanager
def daemon(*command):
    with subprocess.Popen(command) as process:
        try:
            yield
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def finished_jobs():
    """Runs the cluster, and gives a function that lists Slurm's record of each finished job."""
    assert os.geteuid() == 0, "starting Slurm needs root"
    assert all(map(shutil.which, ("munged", "slurmctld", "slurmd", "sbatch"))), "install Slurm"
    assert not CONFIG.exists(), f"{CONFIG} exists, and this test must not touch a real cluster"
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        home.chmod(0o755)
        (home / "munge.key").touch(0o600)
        (home / "munge.key").write_bytes(os.urandom(128))
        host, ports = socket.gethostname().split(".")[0], [free_port(), free_port()]
        CONFIG.write_text(SETTINGS.format(host=host, ports=ports, home=home))
        stack.callback(CONFIG.unlink)
        files = [f"--{kind}-file={home}/munge.{kind}" for kind in ("key", "pid", "seed")]
        munge = daemon("munged", "--foreground", f"--socket={home}/munge.socket", *files)
        stack.enter_context(munge)
        wait_until((home / "munge.socket").exists)
        stack.enter_context(daemon("slurmctld", "-D"))
        stack.enter_context(daemon("slurmd", "-D"))
        stack.callback(subprocess.run, ["scancel", "--user=root"])
        wait_until(lambda: subprocess.getoutput("sinfo --noheader --format=%t") == "idle")
        yield lambda: (home / "jobs.txt").read_text().splitlines()


def test_slurm_gives_the_tables_of_a_local_run_in_few_jobs(finished_jobs, checkout):
    local, cluster, before = checkout(), checkout(), len(finished_jobs())
    local.run("--cores", "2")
    cluster.run("--profile", "profiles/slurm")
    assert cluster.tables() == local.tables()
    n_steps = len(list(cluster.folder.glob("logs/**/*.log")))
    assert 0 < len(finished_jobs()) - before < n_steps / 2
    assert max(int(re.search(r"TimeLimit=(\d+)", job)[1]) for job in finished_jobs()) <= 60


def test_a_failed_job_is_reported(finished_jobs, checkout):
    project = checkout()
    with (project.folder / "scripts/train_ordering.py").open("a") as script:
        script.write("raise MemoryError\n")
    target = "results/ordering/replicate-0/predictions/CC/swap-0.1.npz"
    printed = project.run(target, "--profile", "profiles/slurm", check=False)
    assert "Error in group ordering" in printed
    assert "JobState=FAILED" in finished_jobs()[-1]
    log = project.folder / "logs/ordering/train/0/CC/swap-0.1.log"
    assert "Out of memory" in log.read_text()
    assert not (project.folder / target).exists()


@pytest.mark.parametrize("command", ["analyze", "replicate"])
def test_the_commands_take_the_profile(finished_jobs, fixtures, tmp_path, command):
    examples = "results/label_ranking/data/slides/circles.npz"
    given, made = {
        "analyze": (fixtures / "exports/long.csv", "report.html"),
        "replicate": (examples, examples),
    }[command]
    before, words = len(finished_jobs()), [command, given, "--out", "my results"]
    run = [sys.executable, "-m", "rankwright", *words, "--profile", "slurm"]
    subprocess.run(run, cwd=tmp_path, check=True, timeout=600)
    assert (tmp_path / "my results" / made).exists()
    assert len(finished_jobs()) > before
