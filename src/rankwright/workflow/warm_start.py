"""This module has Snakemake start its Python scripts through `job_server`.

Snakemake still decides what runs, writes each script and judges its result. A job that asks for
several threads, a conda environment, a container or a module gets a new Python as usual.
"""

import atexit
import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import nullcontext
from typing import Any

from snakemake.benchmark import benchmarked
from snakemake.script import PythonScript

from rankwright.workflow.stale import modules_in

# Nearly every job needs these, but through lazy imports that the source files do not show.
COMMON_MODULES = ["snakemake.iocontainers", "snakemake.logging", "scipy.linalg", "scipy.optimize"]
COMMON_MODULES += ["scipy.sparse.csgraph", "scipy.special", "pyarrow.pandas_compat", "snakemake.io"]
THREAD_LIMITS = ("OMP", "GOTO", "OPENBLAS", "MKL", "NUMEXPR")
_in_a_new_python = PythonScript.execute_script


class WarmStart:
    """Between `start` and `stop`, this runs the scripts."""

    def __init__(self) -> None:
        self._server: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        if sys.platform != "linux":  # elsewhere, forking is not safe once NumPy is loaded
            return
        self._connection, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._server = subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    "-m",
                    "rankwright.workflow.job_server",
                    str(theirs.fileno()),
                ],
                env=os.environ | {f"{library}_NUM_THREADS": "1" for library in THREAD_LIMITS},
                pass_fds=[theirs.fileno()],
            )
        PythonScript.execute_script = lambda script, fname, edit=False: self._run(script, fname)
        atexit.register(self.stop)

    def stop(self) -> None:
        if self._server is not None:
            PythonScript.execute_script = _in_a_new_python
            self._connection.close()
            self._server.wait()
            self._server = None

    def _run(self, script: Any, file: str) -> None:
        modules = modules_in(script.input.get("code", []))
        has_own_software = script.conda_env or script.container_img or script.env_modules
        # A benchmark measures the time and memory of a fresh process.
        is_benchmark = any(".benchmark." in module for module in modules)
        if script.threads > 1 or has_own_software or is_benchmark:
            _in_a_new_python(script, file)
            return
        modules = [*COMMON_MODULES, *modules]
        request = {"script": file, "modules": modules, "tmpdir": script.resources.get("tmpdir")}
        if code := self._exit_code(request, script.bench_record):
            if code < 0 and -code != signal.SIGINT:  # such a job cannot say so itself
                print(f"rankwright: A job was killed ({signal.strsignal(-code)}).", file=sys.stderr)
            raise subprocess.CalledProcessError(code, f"python {file}")

    def _exit_code(self, request: dict[str, Any], record: Any) -> int:
        """Have the server run a job. If the server has gone, so has the job."""
        ours, theirs = socket.socketpair()
        with ours, ours.makefile() as reply:
            with theirs:
                socket.send_fds(self._connection, [json.dumps(request).encode()], [theirs.fileno()])
            if not (job := reply.readline()):
                return 1
            with nullcontext() if record is None else benchmarked(int(job), record):
                ours.sendall(b"!")
                return int(reply.readline() or 1)
