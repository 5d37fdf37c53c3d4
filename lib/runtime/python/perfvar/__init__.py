# SPDX-License-Identifier: MIT
"""Time every call of a piece of Python code under "perfvar run".

    import perfvar

    @perfvar.region
    def solve():
        with perfvar.region("assemble"):
            ...

Outside "perfvar run" nothing is recorded, and no library is loaded.
"""

import functools
import os
import warnings
from typing import Any, Callable, Dict, Optional, TypeVar, cast, overload

__all__ = ["Region", "region"]

_Function = TypeVar("_Function", bound=Callable[..., Any])

_LIBRARY = "libperfvar.so.1"
# These two are PERFVAR_MAX_NAME_LENGTH and PERFVAR_MAX_REGIONS of <perfvar.h>.
_MAX_NAME_LENGTH = 255
_MAX_REGIONS = 4096


def _load_library() -> Optional[Any]:
    """Return libperfvar, or None if this process is not recorded."""
    if not os.environ.get("PERFVAR_RECORDER"):
        return None

    import ctypes

    # The package is installed as LIBDIR/perfvar/python/perfvar.
    package = os.path.dirname(os.path.realpath(__file__))
    installed = os.path.normpath(f"{package}/../../../{_LIBRARY}")
    # A copy that the process already has comes first, so that its calls
    # and ours share one stack. PyDLL keeps the interpreter's lock during a
    # call, which is faster and lets no other thread in.
    places = (_LIBRARY, os.RTLD_NOLOAD), (installed, 0), (_LIBRARY, 0)
    for name, mode in places:
        try:
            library = ctypes.PyDLL(name, mode)
        except OSError as error:
            failure = str(error)
            continue
        library.perfvar_begin.restype = library.perfvar_end.restype = None
        return library

    warnings.warn(
        f"perfvar cannot load {installed} ({failure}), so Python's regions "
        f"are not recorded; fix: put the folder of {_LIBRARY} into "
        "LD_LIBRARY_PATH", RuntimeWarning)
    return None


def _ignore(region_id: int) -> None:
    """Stand in for the library in a process that is not recorded."""


_library = _load_library()
_begin: Callable[[int], None] = _library.perfvar_begin if _library else _ignore
_end: Callable[[int], None] = _library.perfvar_end if _library else _ignore


class Region:
    """A named piece of code, as region() returns it.

    It is a context manager and a decorator. It keeps nothing about open
    calls, so threads and recursive calls may share it.
    """

    __slots__ = ("name", "_id")

    def __init__(self, name: str) -> None:
        text = name.encode(errors="backslashreplace")
        if not text or len(text) > _MAX_NAME_LENGTH or b"\0" in text:
            raise ValueError(
                f"the name of a region must have 1 to {_MAX_NAME_LENGTH} "
                f"bytes, none of them null: {name!r}")
        self.name = name
        # An id that is an error is harmless, and the report mentions it.
        self._id: int = _library.perfvar_region(text) if _library else -1

    def __repr__(self) -> str:
        return f"perfvar.region({self.name!r})"

    def __reduce__(self) -> Any:
        """Pickle only the name, since another process has other ids."""
        return region, (self.name,)

    def __enter__(self) -> None:
        _begin(self._id)

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        _end(self._id)

    def __call__(self, function: _Function) -> _Function:
        """Make each call of the function a call of this region."""
        if isinstance(function, (staticmethod, classmethod)):
            return cast(_Function, type(function)(self(function.__func__)))
        if isinstance(function, type) or not callable(function):
            raise TypeError(f"only a function can be timed: {function!r}")
        if not _library:
            return function

        from . import _wrappers

        timed = _wrappers.wrap(function, _begin, _end, self._id)
        return cast(_Function, functools.wraps(function)(timed))


def _speed_up(entered: Region) -> None:
    """Make "with" call the library with no Python function in between.

    That saves a fifth of the cost. Python looks for __enter__ only in the
    class, so the region gets a class of its own. ExitStack passes the region
    as one more argument, which ctypes accepts if it has _as_parameter_.
    """
    entered.__class__ = type("Region", (Region,), {
        "__slots__": (),
        "__enter__": staticmethod(functools.partial(_begin, entered._id)),
        "_as_parameter_": 0,
    })


_regions: Dict[object, Region] = {}


@overload
def region(name: str) -> Region:
    ...


@overload
def region(name: _Function) -> _Function:
    ...


def region(name: Any) -> Any:
    """Return the region of that name, for "with" or as a decorator.

    As a decorator without a name, it uses the function's qualified name.
    A generator or a coroutine has one call for each time that it is resumed.
    """
    try:
        return _regions[name]
    except KeyError:
        pass

    if not isinstance(name, str):
        function = getattr(name, "__func__", name)
        if not hasattr(function, "__qualname__"):
            raise TypeError(f"a region needs a name, not {name!r}")
        return region(function.__qualname__)(name)

    created = Region(name)
    # A program that makes up names without end must not fill the memory.
    if len(_regions) < _MAX_REGIONS:
        if _library:
            _speed_up(created)
        _regions[name] = created
    return created
