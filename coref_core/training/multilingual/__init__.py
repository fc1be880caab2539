"""Training the model without a parser. Only `torch_encoder` needs torch."""
