"""Training the model without a parser."""
