"""Say what an exception in a student's code means."""

from pathlib import Path
from types import FrameType

from .messages import Failure
from .own_code import OwnCode


def failure_of(error: BaseException, own_code: OwnCode) -> Failure:
    entries = []
    entry, error.__traceback__ = error.__traceback__, None
    while entry:
        entries.append(entry)
        entry, entries[-1].tb_next = entry.tb_next, None
    try:
        return _placed(error, [(each.tb_frame, each.tb_lineno) for each in entries], own_code)
    finally:
        # This frees what a memory hog holds. All at once, a deep chain overflows a browser's stack.
        while entries:
            entries.pop()


def _placed(
    error: BaseException, frames: list[tuple[FrameType, int]], own_code: OwnCode
) -> Failure:
    failure = own_code.at_last(_named(error), frames)
    if isinstance(error, SyntaxError) and error.filename:
        return own_code.at(failure, error.filename, error.lineno or None)
    adapters = [(f, line) for f, line in frames if f.f_globals.get("__name__") == "adapter"]
    if adapters and not failure.line:
        frame, line = adapters[-1]
        text = f"{failure.text} This happens in the adapter, which calls it and reads its answer."
        return Failure(failure.mistake, text, line, Path(frame.f_code.co_filename).name)
    return failure


def _named(error: BaseException) -> Failure:
    if isinstance(error, MemoryError):
        return Failure(
            "memory", "It uses more and more memory. Look for a list that never stops growing."
        )
    if isinstance(error, SyntaxError):
        return Failure("syntax_error", f"Python cannot read it: {error.msg}.")
    if isinstance(error, SystemExit):
        return Failure("exit", "It ends the whole program. Use return instead.")
    if isinstance(error, EOFError):
        return Failure("crash", "It calls input(), but nobody can type an answer here.")
    if isinstance(error, ModuleNotFoundError):
        name = f"{error.name or error!s:.60}"
        return Failure("crash", f"It imports {name}, but that is not installed here.")
    name = type(error).__name__
    return Failure(
        "crash", f"It raises {name}: {error}"[:300].rstrip(": .?!") + ".", exception=name
    )
