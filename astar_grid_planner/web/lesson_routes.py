"""The lesson's part of what the page may ask."""

from .routes import Routes


def lesson_routes() -> Routes:
    return {}
