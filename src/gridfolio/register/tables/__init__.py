"""From a grid of text to a table of values: its header, its columns and its rows."""
