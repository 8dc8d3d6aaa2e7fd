"""Finds, installs and calls the outside tools."""
