"""Tuning the English encoder for the shipped models general and fiction. It needs torch."""
