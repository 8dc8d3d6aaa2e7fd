"""The sections of analysis/crosscheck.ipynb, as functions of a report."""

from hbslab.analysis.notebooks import sections

__getattr__ = sections("crosscheck")
