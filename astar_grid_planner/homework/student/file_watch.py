"""Register a student's search, and notice when its file is saved."""

from ...files import python_file
from .search_file import register_file


class WatchedSearch:
    """Reports a change once the file is at rest, since an editor saves in several steps."""

    def __init__(self, file: str) -> None:
        self.name, self._path = register_file(file), python_file(file)
        self._seen = self._reported = self._stamp()

    def was_saved(self) -> bool:
        """True once for each change. Call it a few times a second."""
        before, self._seen = self._seen, self._stamp()
        if self._seen in (self._reported, None) or self._seen != before:
            return False
        self._reported = self._seen
        return True

    def _stamp(self) -> tuple[int, int] | None:
        try:
            status = self._path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size
