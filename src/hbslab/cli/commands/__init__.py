"""One module per command, found by scanning: `new_extension.py` is `hbslab new-extension`.

The first line of a module's docstring is its entry in `hbslab --help`. The module defines either a function
`command` with Typer's annotations, or a `typer.Typer` named `app` if it has subcommands. Only the command
that is called is imported.
"""
