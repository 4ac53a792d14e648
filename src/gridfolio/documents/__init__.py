"""Feasibility studies, reviews and estimates to the facts of a register. ``extraction.extract`` does the whole job."""
