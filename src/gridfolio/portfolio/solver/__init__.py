"""An anytime solver for multiple-choice programs. It knows nothing of projects or money."""
