"""The sections of analysis/scheduling.ipynb, as functions."""

from hbslab.analysis.notebooks import sections

__getattr__ = sections("scheduling")
