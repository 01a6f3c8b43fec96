"""Followers, robot models and the contact evaluator."""
