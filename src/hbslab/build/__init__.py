"""Turns sources into programs, plug-ins and models, in the cache."""
