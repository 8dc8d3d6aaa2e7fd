"""The sections of analysis/pareto.ipynb, as functions of a report."""

from hbslab.analysis.designs import on_front as on_front
from hbslab.analysis.notebooks import sections

__getattr__ = sections("pareto")
