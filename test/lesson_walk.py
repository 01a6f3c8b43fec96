"""Goes through the lesson with real clicks, on the local server or on the static site."""

import json

from browsers import until

# The title, the prediction that is made, the verdict on it, and words of the answer.
QUESTIONS = [
    ("Find a way to the goal", "Drive and see", None, "hits the wall after 1.5 m"),
    ("Search one cell at a time", "4", "Not quite.", "2 cells join it"),
    ("g is the cost so far", (0, 0), "Right.", "C is first, with g = 7"),
    ("The parents give the path", "Below the wall", "Right.", "expanded 95 cells"),
    ("h estimates the cost that is left", "7", "Right.", "around the wall costs 17"),
    ("A* adds them: f = g + h", (4, 4), "Right.", "f = 1 + 6 = 7"),
    ("What does h save?", "Just as many cells", "Not quite.", "30 cells instead of 95"),
    ("What if h is too high?", "A longer one", "Right.", "15 m instead of 13 m"),
    ("What if there is no path?", "Only the cells inside the wall", "Right.", "the 6 cells"),
]


class LessonPage:
    def __init__(self, tab):
        self.tab = tab
        self.settle()

    def settle(self):
        until(lambda: self.tab.run("document.body.getAttribute('aria-busy')") == "false")

    def shown(self, selector, expression="each.innerText"):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        visible = f"{found}.filter((each) => each.getClientRects().length)"
        return self.tab.run(f"{visible}.map((each) => {expression})")

    def text(self, selector):
        """With plain spaces."""
        return " ".join(" ".join(self.shown(selector)).split())

    def _box(self, selector, index=0):
        self.shown(selector, "each.scrollIntoView({block: 'nearest'})")
        return self.shown(selector, "each.getBoundingClientRect().toJSON()")[index]

    def click(self, selector, index=0):
        box = self._box(selector, index)
        self.tab.drag((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))

    def press(self, selector, index=0):
        self.click(selector, index)
        self.settle()

    def touch(self, *cells):
        """Drags through cells of 1 m. One cell is a click."""
        box = self._box("#lesson .map canvas")
        view = self.shown("#lesson .map canvas", "each.dataset.view")[0]
        across, _, _, up, left, top = map(float, view[len("matrix(") : -1].split(","))
        left, top = left + box["x"], top + box["y"]
        self.tab.drag(*((left + across * (x + 0.5), top + up * (y + 0.5)) for x, y in cells))

    def drag(self, *cells):
        self.touch(*cells)
        self.settle()

    def predict(self, choice):
        """By the words on a button, or by a cell."""
        if isinstance(choice, str):
            self.press(
                "#lesson .choices button", self.shown("#lesson .choices button").index(choice)
            )
        else:
            self.drag(choice)

    @property
    def title(self):
        return self.text("#lesson h2")

    @property
    def answer(self):
        return self.text("#lesson .answer")

    @property
    def colours(self):
        """How many there are in the first map. One that was not drawn has one."""
        pixels = "each.getContext('2d').getImageData(0, 0, each.width, each.height).data.buffer"
        return self.shown("#lesson .map canvas", f"new Set(new Uint32Array({pixels})).size")[0]


def go_through_lesson(tab, look=lambda name: None):
    """From the first screen into the full lab. `look` is called with a name for each screen."""
    page = LessonPage(tab)
    assert page.shown("#lesson .page button") == ["Drive and see"]
    for number, (title, choice, verdict, words) in enumerate(QUESTIONS, start=1):
        assert (page.title, page.answer) == (title, "")
        assert page.text("#lesson-question").endswith("?")
        assert page.shown("#to-lab") and not page.shown("#lesson-next, #lab")
        assert page.colours > 5
        look(f"{number:02}-question")
        page.predict(choice)
        assert words in page.answer
        assert page.text("#lesson-verdict") == (verdict or "")
        assert len(page.shown("#lesson .choices .right")) == (1 if verdict else 0)
        look(f"{number:02}-then-answer")
        if page.shown("#lesson-expand"):
            page.press("#lesson-expand")
            assert page.text("#lesson .caption").startswith("Next: f = 2 + 7 = 9.")
            look(f"{number:02}-then-expanded")
        page.press("#lesson-next")

    assert page.title == "Draw your own walls"
    look("10-question")
    page.drag((6, 1))
    assert page.answer.startswith("The shortest path is still 17 m")
    page.drag((5, 0), (5, 7))
    assert page.answer.startswith("The shortest path is now 19 m, which is 2 m longer")
    look("10-then-longer")
    page.drag((5, 8))
    assert page.answer.startswith("There is no path.")
    page.drag((5, 4))
    assert page.answer.startswith("The shortest path is now 7 m, which is 10 m shorter")
    page.press("#lesson-next")

    assert page.title == "The whole algorithm"
    assert page.shown("#lesson-write")
    look("11-summary")
    page.click("#lesson-lab")
    until(lambda: page.shown("#panes canvas") and not page.shown("#loading"))
    page.settle()
    assert not page.shown("#lesson")
