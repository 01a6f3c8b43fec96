"""Import a student's file or notebook, and find the function that is asked for.

It runs one statement at a time. So a student's own test that fails does not hide the functions.
"""

import __future__

import ast
import contextlib
import difflib
import inspect
import runpy
import sys
import types
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from .messages import Failure, Limits, Loaded, Program, Reply, Signature
from .notebook import code_cells
from .own_code import CELL, PACKAGE

Attempt = Callable[[Limits, Callable[[Reply], object]], Reply]
"""Runs something under limits. The reply has its failure."""

STATEMENT, AFTER_A_RUNAWAY = Limits(20.0, 10_000_000), Limits(5.0, 100_000)
DEFINITIONS = ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign
MOVE_IT = 'Put code that is not a definition under `if __name__ == "__main__":`.'


def load(program: Program, attempt: Attempt) -> tuple[Loaded, Any]:
    """What came of it, and the function to call."""
    module = sys.modules["submission"] = types.ModuleType("submission")
    module.__file__, module.__package__ = str(program.path), _package_for(program)
    failures = list(_run_statements(program.path, vars(module), attempt))
    for signature in program.signatures:
        function = getattr(module, signature.function, None)
        if callable(function) and (signature.adapter or _takes(function, len(signature.takes))):
            loaded = Loaded(signature, import_failure=failures[0] if failures else None)
            if signature.adapter:
                loaded.failure, function = _adapted(function, signature.adapter, attempt)
            return loaded, function
    unreadable = [each for each in failures if each.mistake == "syntax_error"]
    hint = _hint(module, program.signatures)
    if unreadable or (failures and not hint):
        return Loaded(failure=(unreadable or failures)[0]), None
    wanted = " or ".join(map(str, program.signatures))
    return Loaded(failure=Failure("no_function", f"It has no function {wanted}.{hint}")), None


def _package_for(program: Program) -> str:
    """Make each of its folders a package, so that `from ..tools import x` works."""
    names = [PACKAGE]
    for folder in (*reversed(program.folders), program.path.parent):
        name = ".".join(names)
        package = sys.modules[name] = types.ModuleType(name)
        package.__path__ = [str(folder)]
        names.append("_inner")
    return name


def _run_statements(path: Path, names: dict[str, Any], attempt: Attempt) -> Iterator[Failure]:
    """After a failure, only definitions are run."""
    try:
        sources = _sources(path)
    except ValueError as error:
        yield Failure("syntax_error", f"Python cannot read it: {error}.")
        return
    limits, has_failed = STATEMENT, False
    for file, source in sources.items():
        statements: list[tuple[ast.stmt, types.CodeType]] = []
        if failure := attempt(STATEMENT, partial(_compile, source, file, statements)).failure:
            yield failure
        for statement, code in statements:
            if has_failed and not isinstance(statement, DEFINITIONS):
                continue
            if failure := attempt(limits, partial(_execute, code, names)).failure:
                has_failed, limits = True, AFTER_A_RUNAWAY if failure.is_runaway else limits
                is_import = isinstance(statement, ast.Import | ast.ImportFrom)
                text = f"{failure.text} This happens while the file is imported."
                has_advice = not is_import and not file.startswith(CELL)
                yield failure._replace(text=f"{text} {MOVE_IT}" if has_advice else text)


def _sources(path: Path) -> dict[str, str | bytes]:
    content = path.read_bytes()
    if path.suffix.lower() == ".ipynb":
        with contextlib.suppress(ValueError):
            return {f"{CELL}{number}>": text for number, text in code_cells(content).items()}
        raise ValueError("it is not a Jupyter notebook, or it is damaged")
    if b"\0" in content:
        raise ValueError("it is not UTF-8 text")
    return {str(path): content}


def _compile(source: str | bytes, file: str, statements: list[Any], _: Reply) -> None:
    flags = compile(source, file, "exec").co_flags & __future__.annotations.compiler_flag
    for statement in ast.parse(source, file).body:
        statements.append((statement, compile(ast.Module([statement], []), file, "exec", flags)))


def _execute(code: types.CodeType, names: dict[str, Any], _: Reply) -> None:
    exec(code, names)


def _adapted(function: Any, adapter: Path, attempt: Attempt) -> tuple[Failure | None, Any]:
    names: dict[str, Any] = {}
    reply = attempt(
        STATEMENT, lambda _: names.update(runpy.run_path(str(adapter), None, "adapter"))
    )
    return reply.failure, None if reply.failure else partial(names["adapt"], function)


def _takes(function: Any, count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except (TypeError, ValueError):
        return False
    return True


def _hint(module: types.ModuleType, signatures: tuple[Signature, ...]) -> str:
    """What to change, if something in the file comes close."""
    own = {
        name: value
        for name, value in vars(module).items()
        if inspect.isfunction(value) or inspect.isclass(value)
        if value.__module__ == module.__name__
    }
    functions = {name: value for name, value in own.items() if inspect.isfunction(value)}
    for signature in signatures:
        if function := functions.get(signature.function):
            return f" Its {_head(function)} takes other arguments. Change them."
        for name, value in own.items():
            if inspect.isclass(value) and signature.function in vars(value):
                return f" Its {signature.function} is inside the class {name}. Move it out."
    alike = [
        (_likeness(name, function, signature), name, signature.function)
        for signature in signatures
        for name, function in functions.items()
        if signature.adapter or _takes(function, len(signature.takes))
    ]
    if alike and max(alike)[0] >= 0.6:
        _, name, wanted = max(alike)
        return f" If {_head(functions[name])} is that function, rename it to {wanted}."
    return ""


def _likeness(name: str, function: Any, signature: Signature) -> float:
    """From 0 to 2: of the function's name, and of its arguments' names."""
    arguments = set(inspect.signature(function).parameters) & set(signature.takes)
    of_names = difflib.SequenceMatcher(None, name.lower(), signature.function.lower()).ratio()
    return of_names + len(arguments) / len(signature.takes)


def _head(function: Any) -> str:
    return f"{function.__name__}({', '.join(inspect.signature(function).parameters)})"[:200]
