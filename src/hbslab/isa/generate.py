"""Writes the generated files that are kept in the repository: `python -m hbslab.isa.generate [--check]`."""

import sys

from hbslab.isa.catalog import load_catalog
from hbslab.isa.emit import platform_files
from hbslab.isa.emit.reference import catalog_reference
from hbslab.paths import data_root


def generated_files() -> dict[str, str]:
    return {
        "docs/instructions.md": catalog_reference(load_catalog()),
        "compiler/runtime/memory.ld": platform_files.linker_memory(),
        "spike-ext/include/hbs/platform.h": platform_files.platform_header(),
        "spike-ext/host/core_instructions.inc": platform_files.core_table(),
    }


def main(arguments: list[str]) -> int:
    stale = []
    for name, text in generated_files().items():
        path = data_root() / name
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            stale.append(name)
            if "--check" not in arguments:
                path.write_text(text, encoding="utf-8")
    if stale and "--check" in arguments:
        print(f"stale: {', '.join(stale)}; run 'make generate'", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
