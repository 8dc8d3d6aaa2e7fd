"""From a study's results to figures, tables and a report. Nothing here needs a simulator."""
