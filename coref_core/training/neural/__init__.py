"""Fitting the networks, from nothing or from another model's."""
