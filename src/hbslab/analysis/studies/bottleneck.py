"""The sections of analysis/bottleneck.ipynb, as functions of a report."""

from hbslab.analysis.notebooks import sections

__getattr__ = sections("bottleneck")
