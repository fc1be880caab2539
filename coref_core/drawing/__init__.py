"""Figures as SVG, from plain descriptions of what they show."""
