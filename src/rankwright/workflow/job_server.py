"""This program starts jobs by forking, so that a run imports each library only once.

Importing NumPy, SciPy and pandas takes longer than most jobs do. The server imports what a job
needs and then forks, and the copy runs the job's script. So jobs still share no state.

A request is a line of JSON on the socket, with a pipe for the reply. The reply is a line with the
job's process number, and then one with its exit code.
"""

import atexit
import gc
import json
import os
import runpy
import signal
import socket
import sys
import tempfile
import warnings
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

LONGEST_REQUEST = 2**17


def serve(connection: socket.socket) -> None:
    """Start a job for each request, until the other end closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the jobs, and Snakemake ends us
    while True:
        message, descriptors, _, _ = socket.recv_fds(connection, LONGEST_REQUEST, 1)
        if not message:
            break
        request, (reply,) = json.loads(message), descriptors
        _import_all(request["modules"])
        if not _fork():
            connection.close()
            _watch_job(request, reply)
        os.close(reply)
        _reap(os.WNOHANG)
    _reap(0)


def _import_all(modules: list[str]) -> None:
    for module in modules:
        with suppress(Exception):  # the job meets the same error, and reports it
            import_module(module)
    gc.freeze()  # or else each job's garbage collector would copy all of this memory


def _fork() -> int:
    with warnings.catch_warnings(action="ignore"):  # on the memory allocator's idle thread
        return os.fork()


def _reap(options: int) -> None:
    """Collect the children that have ended, so that their time counts toward the run's."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, options)[0]:
            pass


def _watch_job(request: dict[str, Any], reply: int) -> NoReturn:
    """Run the job in a further process, and report how it ends, even if it is killed."""
    if not (job := _fork()):
        os.close(reply)
        _run(request["script"], request["tmpdir"])
    with suppress(BrokenPipeError):
        os.write(reply, f"{job}\n".encode())
        os.write(reply, f"{os.waitstatus_to_exitcode(os.waitpid(job, 0)[1])}\n".encode())
    os._exit(0)


def _run(script: str, tmpdir: str | None) -> NoReturn:
    """Run a script as `python SCRIPT` would, but without tearing down every module at the end."""
    code = 0
    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if tmpdir:
            os.environ["TMPDIR"] = tempfile.tempdir = tmpdir
        sys.argv = [script]
        runpy.run_path(script, run_name="__main__")
    except SystemExit as stop:
        code = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
        if isinstance(stop.code, str):
            print(stop.code, file=sys.stderr)
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__)
        code = 1
    finally:
        with suppress(BaseException):
            atexit._run_exitfuncs()
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(code)


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])))
