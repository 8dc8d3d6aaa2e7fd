"""The sections of analysis/secure-boot.ipynb, as functions."""

from hbslab.analysis.notebooks import sections

__getattr__ = sections("secure-boot")
