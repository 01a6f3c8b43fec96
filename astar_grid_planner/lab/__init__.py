"""Scenes, runs, replays, comparisons and explanations, shared by every front end."""
