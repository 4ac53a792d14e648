"""Selection: the most valuable projects that the budgets, limits and links allow, and when to build them."""

from gridfolio.portfolio.changes import Explanation, changes_between, explain
from gridfolio.portfolio.result import Baseline, Conflict, Portfolio
from gridfolio.portfolio.selection import select

__all__ = ["Baseline", "Conflict", "Explanation", "Portfolio", "changes_between", "explain", "select"]
