"""Cutting plain text into tokens, sentences and turns, and laying tokens out as text."""
