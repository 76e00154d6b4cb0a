"""This module wraps numba's `njit`, so that it also works where no cache can be written."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(**options: Any) -> Callable[[Function], Function]:
    """Return a decorator that compiles a function with numba, and caches it if possible.

    If neither the package's folder nor the home folder is writable, each process compiles for
    itself. A shared temporary folder would be unsafe, since numba runs whatever it finds in its
    cache.
    """

    def decorate(function: Function) -> Function:
        try:
            return cast(Function, njit(cache=True, **options)(function))
        except RuntimeError:
            return cast(Function, njit(**options)(function))

    return decorate
