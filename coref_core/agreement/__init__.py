"""Several annotations of one text: how far they agree, and settling where they do not."""
