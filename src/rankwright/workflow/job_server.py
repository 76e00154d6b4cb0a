"""This program starts jobs by forking, so that a run imports each library only once.

Importing NumPy, SciPy and pandas takes longer than most jobs do. The server imports what a job
needs and then forks, and the copy runs the job's script. So jobs still share no state.

A request is a line of JSON on the socket, with another socket for the reply. The reply is a line
with the job's process number, and then one with its exit code. In between, the job waits for a
byte, since Snakemake fails if a job has ended before it begins to measure it.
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
from typing import NoReturn

LONGEST_REQUEST = 2**17


def serve(connection: socket.socket) -> None:
    """Start a job for each request, until the other end closes."""
    replies: dict[int, int] = {}  # each running job's socket, by its process number
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the jobs, and Snakemake ends us
    signal.signal(signal.SIGCHLD, lambda *_: _report_ends(replies, os.WNOHANG))
    while True:
        message, descriptors, _, _ = socket.recv_fds(connection, LONGEST_REQUEST, 1)
        if not message:
            break
        request, (reply,) = json.loads(message), descriptors
        _import_all(request["modules"])
        if not (job := _fork()):
            os.read(reply, 1)
            for descriptor in (connection.detach(), reply, *replies.values()):
                os.close(descriptor)
            _run(request["script"], request["tmpdir"])
        _tell(reply, job)
        replies[job] = reply
        signal.raise_signal(signal.SIGCHLD)  # in case it has ended already
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    _report_ends(replies, 0)


def _import_all(modules: list[str]) -> None:
    for module in modules:
        with suppress(Exception):  # the job meets the same error, and reports it
            import_module(module)
    gc.freeze()  # or else each job's garbage collector would copy all of this memory


def _fork() -> int:
    with warnings.catch_warnings(action="ignore"):  # on the memory allocator's idle thread
        return os.fork()


def _report_ends(replies: dict[int, int], options: int) -> None:
    """Report how each job that has ended did so, even if it was killed."""
    for job in list(replies):
        # Another signal may interrupt this, and report the job first.
        with suppress(ChildProcessError):
            ended, status = os.waitpid(job, options)
            if ended:
                reply = replies.pop(job)
                _tell(reply, os.waitstatus_to_exitcode(status))
                os.close(reply)


def _tell(reply: int, number: int) -> None:
    with suppress(ConnectionError):
        os.write(reply, f"{number}\n".encode())


def _run(script: str, tmpdir: str | None) -> NoReturn:
    """Run a script as `python SCRIPT` would, but without tearing down every module at the end."""
    code = 0
    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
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
