"""The lessons' figures to play with, each as one piece of HTML that computes in the browser."""

from dputil.toys.page import NAMES, Toy, show, translated

__all__ = ["NAMES", "Toy", "show", "translated"]
