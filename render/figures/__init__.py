"""Figures for the page, the handout and the PDF of steps."""
