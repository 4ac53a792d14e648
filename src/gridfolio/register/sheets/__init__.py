"""Files of any format as grids of text, within stated limits."""
