"""Made-up registers with known links, for the demo, for training and for benchmarks."""

from gridfolio.madeup.making import MadeUpRegister, make_register
from gridfolio.madeup.writing import write_register

__all__ = ["MadeUpRegister", "make_register", "write_register"]
