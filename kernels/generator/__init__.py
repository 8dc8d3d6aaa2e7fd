"""Writes the rounds of the `base` and `zbb` back ends as assembler macros. See docs/software.md."""
