"""A student's file runs in a process of its own. A browser has none, so there it runs in ours."""

from contextlib import AbstractContextManager
from threading import Event

from ...browser import IS_IN_BROWSER
from ...deferred import deferred
from .messages import Host, Program

process = deferred(".process", __package__)
in_page = deferred(".in_page", __package__)


def host_for(
    program: Program, *, shows_prints: bool, cancel: Event | None = None
) -> AbstractContextManager[Host]:
    host: AbstractContextManager[Host]
    if IS_IN_BROWSER:
        host = in_page.InPage(program, shows_prints)
    else:
        host = process.StudentProcess(program, shows_prints=shows_prints, cancel=cancel)
    return host
