"""Trains the small network that finds strokes, tick boxes, small digits and displays along a line of print."""
