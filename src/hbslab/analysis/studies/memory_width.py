"""The sections of analysis/memory-width.ipynb, as functions."""

from hbslab.analysis.notebooks import sections

__getattr__ = sections("memory-width")
