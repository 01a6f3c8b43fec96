"""Whether this Python runs inside a web browser, as it does on the site."""

import sys

IS_IN_BROWSER = sys.platform == "emscripten"
