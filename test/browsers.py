"""Real Chromium and real Firefox behind one interface. Clicks, drags and keys are real events."""

import shutil
import time
from contextlib import contextmanager
from importlib.util import find_spec

from skipping import skip_unless_in_ci

PATIENCE_S = 30
WINDOW = {"width": 1366, "height": 768}


def program(driver, *names):
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None or find_spec(driver) is None:
        skip_unless_in_ci(f"the browser tests need {names[0]} on PATH, and {driver}")
    return found


def until(condition):
    deadline_s = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline_s, "timed out"
        time.sleep(0.01)
    return value


class Chromium:
    @staticmethod
    @contextmanager
    def launch(_downloads):
        path = program("playwright", "chromium", "chromium-browser", "google-chrome")
        from playwright.sync_api import sync_playwright

        with sync_playwright() as playwright:
            only_here = (
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
            )
            yield playwright.chromium.launch(
                executable_path=path, args=["--disable-quic", only_here]
            )

    def __init__(self, browser, address, downloads):
        self.page, self._problems = browser.new_page(viewport=WINDOW, has_touch=True), []
        own = (address, "data:", f"blob:{address}")
        self.page.on("pageerror", lambda error: self._problems.append(error))
        self.page.on("request", lambda r: r.url.startswith(own) or self._problems.append(r.url))
        self.page.on("download", lambda file: file.save_as(downloads / file.suggested_filename))
        self.page.goto(address)

    def close(self):
        self.page.close()
        assert not self._problems

    def reload(self):
        self.page.reload()

    def run(self, expression):
        return self.page.evaluate(expression)

    def drag(self, *pixels):
        self.page.mouse.move(*pixels[0])
        self.page.mouse.down()
        for pixel in pixels[1:]:
            self.page.mouse.move(*pixel)
        self.page.mouse.up()

    def key(self, chord):
        self.page.keyboard.press(chord)

    def choose(self, selector, value):
        self.page.focus(selector)
        self.page.select_option(selector, value)


class Firefox:
    """Through Marionette, Mozilla's own driver. Playwright drives only a Firefox of its own."""

    @staticmethod
    @contextmanager
    def launch(downloads):
        path = program("marionette_driver", "firefox-esr", "firefox")
        from marionette_driver.marionette import Marionette

        preferences = {
            "browser.download.folderList": 2,
            "browser.download.dir": str(downloads),
            "browser.download.alwaysOpenPanel": False,
            "network.dns.disabled": True,  # or it would look for Mozilla's servers
        }
        log = str(downloads.parent / "firefox.log")
        browser = Marionette(bin=path, headless=True, port=0, prefs=preferences, gecko_log=log)
        try:
            browser.start_session()
            browser.set_window_rect(width=WINDOW["width"], height=WINDOW["height"] + 100)
            yield browser
        finally:
            browser.cleanup()

    def __init__(self, browser, address, _downloads):
        self._browser = browser
        browser.navigate(address)

    def close(self):
        self._browser.navigate("about:blank")

    def reload(self):
        self._browser.refresh()

    def run(self, expression):
        return self._browser.execute_script(f"return {expression}")

    def drag(self, *pixels):
        mouse = self._browser.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        first, *others = ([round(part) for part in pixel] for pixel in pixels)
        mouse.pointer_move(*first).pointer_down()
        for pixel in others:
            mouse.pointer_move(*pixel, duration=0)
        mouse.pointer_up().perform()

    def key(self, chord):
        from marionette_driver.keys import Keys

        names = (name.upper().replace("ARROW", "ARROW_") for name in chord.split("+"))
        codes = [name.lower() if len(name) == 1 else getattr(Keys, name) for name in names]
        keyboard = self._browser.actions.sequence("key", "keyboard")
        for code in codes:
            keyboard.key_down(code)
        for code in reversed(codes):
            keyboard.key_up(code)
        keyboard.perform()

    def choose(self, selector, value):
        options = self._browser.find_elements("css selector", f"{selector} option")
        next(option for option in options if option.text == value).click()
