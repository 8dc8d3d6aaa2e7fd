"""The sections of analysis/latency.ipynb, as functions."""

from hbslab.analysis.notebooks import sections

__getattr__ = sections("latency")
