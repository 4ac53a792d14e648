"""Gridfolio: the best portfolio of power-grid projects within a budget."""
