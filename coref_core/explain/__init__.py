"""Violations, changes, and the reasons for them."""
