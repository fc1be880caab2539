"""Correcting an annotation: edits, their history, and the model's help."""
