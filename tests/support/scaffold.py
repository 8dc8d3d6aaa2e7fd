"""A fresh copy of the scaffold, to run or to spoil."""

from support.command_line import hbslab


def scaffold(parent, name="demo"):
    folder = parent / name
    assert hbslab("new-extension", folder).status == 0
    return folder


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))
