"""The sections of analysis/coupling.ipynb, as functions."""

from hbslab.analysis.notebooks import sections

__getattr__ = sections("coupling")
