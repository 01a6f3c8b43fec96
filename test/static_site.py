"""The site that `make site` writes, on a plain file server, in a real browser."""

import json
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from browsers import until
from lab_page import Page
from skipping import skip_unless_in_ci

ROOT = Path(__file__).parent.parent
PATIENCE_S = 240
"""Python is slow to start in a browser that shares its cores with other tests."""


def build_site(folder, *flags):
    if not shutil.which("npm") or not (ROOT / "pyproject.toml").exists():
        skip_unless_in_ci("the site needs npm")
    command = [sys.executable, ROOT / "tools" / "site" / "build.py", folder, *flags]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        self.server.asked.append(self.path)


@contextmanager
def file_server(folder):
    """Gives its address, and the list of what it is asked for."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietFiles, directory=folder)) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/", server.asked
        finally:
            server.shutdown()


class SitePage(Page):
    def __init__(self, tab, downloads):
        self.tab, self.downloads = tab, downloads

    def wait(self, expression):
        deadline_s = time.monotonic() + PATIENCE_S
        while not (value := self.tab.run(expression)):
            assert time.monotonic() < deadline_s, f"timed out: {self.all('#strip, #code-status')}"
            time.sleep(0.05)
        return value

    def settle(self):
        is_working = "document.querySelector('#writing[aria-busy=true]')"
        self.wait(f"document.body?.ariaBusy === 'false' && !{is_working}")

    def wait_for(self, selector):
        self.wait(f"document.querySelector({json.dumps(selector)})?.getClientRects().length > 0")
        self.settle()

    def open_lab(self):
        self.wait(
            "Boolean(document.querySelector('#lesson:not([hidden]) button, #lab:not([hidden])'))"
        )
        if self.one("#lab", "each.hidden"):
            self.click("#to-lab")
        self.wait_for("#to-writing")

    def open_editor(self):
        self.open_lab()
        if self.one("#to-writing", "each.ariaExpanded") == "false":
            self.click("#to-writing")
        self.wait_for(".CodeMirror")

    def downloaded(self, name):
        """Playwright saves a file only while it is asked something."""
        file = self.downloads / name
        until(lambda: self.tab.run("true") and file.exists() and file.stat().st_size)
        return file

    def link(self):
        self.click("#copy-link")
        self.wait_for("#link")
        link = self.one("#link", "each.value")
        self.type("Escape")
        return link

    def editor(self, call):
        """Firefox's driver hides what the page's scripts have added to an element."""
        element = "((e) => e.wrappedJSObject ?? e)(document.querySelector('.CodeMirror'))"
        return self.tab.run(f"{element}.CodeMirror.{call}")

    @property
    def code(self):
        return self.editor("getValue()")

    def write(self, code):
        self.editor(f"setValue({json.dumps(code)})")

    def try_code(self, button, code=None):
        if code is not None:
            self.write(code)
        self.press(button)
        return self.one("#code-status")
