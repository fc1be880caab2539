"""Layers: annotations of a document in the form in which they are edited."""
