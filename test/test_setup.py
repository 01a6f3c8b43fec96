"""What setup.py does when the compiler fails, or is Microsoft's. Nothing is compiled here."""

import runpy
import shutil
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pytest

setuptools = pytest.importorskip("setuptools")
ROOT = Path(__file__).resolve().parent.parent


def build_command(monkeypatch: pytest.MonkeyPatch, folder: Path) -> Any:
    """Our build_ext, for one kernel that is already translated to C."""
    monkeypatch.chdir(folder)
    shutil.copy(ROOT / "setup.py", folder)
    Path("one_kernel.c").write_text("")
    script = runpy.run_path("setup.py", run_name="__mp_main__")
    modules = [script["extension"]("one_kernel.c")]
    command = script["BuildKernels"](setuptools.Distribution({"ext_modules": modules}))
    command.unshared, command.translate = True, lambda: None
    command.ensure_finalized()
    return command


def test_with_no_compiler_the_install_goes_on_and_warns(
    monkeypatch: pytest.MonkeyPatch, tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    monkeypatch.setenv("CC", str(tmp_path / "no-compiler"))
    monkeypatch.delenv("ASTAR_GRID_REQUIRE_KERNELS", raising=False)
    command = build_command(monkeypatch, tmp_path)
    command.run()
    assert command.get_outputs() == []
    assert "the kernels are not compiled" in capsys.readouterr().err


def test_with_no_compiler_a_wheel_for_others_is_not_built(
    monkeypatch: pytest.MonkeyPatch, tmp_path: Path
) -> None:
    monkeypatch.setenv("CC", str(tmp_path / "no-compiler"))
    monkeypatch.setenv("ASTAR_GRID_REQUIRE_KERNELS", "1")
    with pytest.raises(setuptools.errors.CompileError, match="no-compiler"):
        build_command(monkeypatch, tmp_path).run()


@pytest.mark.parametrize(("kind", "flags"), [("msvc", []), ("unix", ["-O3", "-g0"])])
def test_microsofts_compiler_gets_no_flag_of_gcc(
    kind: str, flags: list[str], monkeypatch: pytest.MonkeyPatch, tmp_path: Path
) -> None:
    command, given = build_command(monkeypatch, tmp_path), []
    command.compiler = SimpleNamespace(compiler_type=kind)
    monkeypatch.setattr(
        type(command).__base__,
        "build_extension",
        lambda _, extension: given.append(extension.extra_compile_args),
    )
    command.build_extension(command.extensions[0])
    assert given == [flags]
