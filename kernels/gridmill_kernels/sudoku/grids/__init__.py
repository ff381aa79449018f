"""Whole grids: their least forms, the catalogue of their classes, and uniform draws."""
