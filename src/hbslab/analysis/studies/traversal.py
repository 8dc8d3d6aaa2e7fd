"""The sections of analysis/traversal.ipynb, as functions."""

from hbslab.analysis.notebooks import sections

__getattr__ = sections("traversal")
