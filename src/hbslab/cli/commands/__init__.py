"""One module per command, found by scanning: `new_extension.py` is `hbslab new-extension`.

The first line of a module's docstring is its entry in `hbslab --help`. The module defines a function
`command` with Typer's annotations, whose docstring may say more. Only the command that is called is imported.
"""
