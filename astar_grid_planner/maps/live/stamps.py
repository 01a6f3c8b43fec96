"""Notice from time stamps alone that a simulator or a bag has started again."""

from collections.abc import Hashable

LEAST_JUMP_NS = 500_000_000
"""Messages of one source can overtake each other by less than this."""


class Stamps:
    """The newest stamp of each source. Sources differ in delay, so they are never compared."""

    def __init__(self) -> None:
        self._newest_ns: dict[Hashable, int] = {}

    def went_back(self, source: Hashable, stamp_ns: int) -> bool:
        """Note a stamp. True if it is well before an earlier one. A stamp of 0 is no time."""
        newest_ns = self._newest_ns[source] = max(self._newest_ns.get(source, 0), stamp_ns)
        return 0 < stamp_ns < newest_ns - LEAST_JUMP_NS

    def start_again(self, source: Hashable, stamp_ns: int) -> None:
        """Forget all stamps but this one, so that one restart is noticed once."""
        self._newest_ns = {source: stamp_ns}


class TransformStamps:
    """Tells when TF has started again. A frame that no lookup depends on cannot say so."""

    def __init__(self) -> None:
        self._stamps = Stamps()
        self._parents: dict[str, str] = {}
        self._looked_up: set[str] = set()

    def forget(self) -> None:
        self._stamps = Stamps()

    def note_lookup(self, *frames: str) -> None:
        self._looked_up.update(frames)

    def note_static(self, child: str, parent: str) -> None:
        self._parents[child] = parent

    def has_restarted(self, child: str, parent: str, stamp_ns: int) -> bool:
        """Note a transform. True if all those before it are from another run."""
        self._parents[child] = parent
        if not (self._stamps.went_back(child, stamp_ns) and self._is_needed(child)):
            return False
        self._stamps.start_again(child, stamp_ns)
        return True

    def _is_needed(self, frame: str) -> bool:
        needed, frames = set(), self._looked_up or {frame}
        while frames:
            needed |= frames
            frames = {self._parents.get(each, each) for each in frames} - needed
        return frame in needed
