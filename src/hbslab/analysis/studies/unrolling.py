"""The sections of analysis/unrolling.ipynb, as functions."""

from hbslab.analysis.notebooks import sections

__getattr__ = sections("unrolling")
