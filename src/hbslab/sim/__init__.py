"""Runs programs on Spike and on the RTL, and reads their profiles."""
