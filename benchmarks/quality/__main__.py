"""python -m benchmarks.quality [SECTION ...]. Prints Markdown."""

import argparse

from benchmarks.corpus import DATA
from benchmarks.quality import alarms, codes, mime, scaling, templates, threads

SECTIONS = {
    "mime": mime,
    "threads": threads,
    "codes": codes,
    "html": templates,
    "alarms": alarms,
    "scaling": scaling,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}")
    names = parser.parse_args().sections or list(SECTIONS)
    if unknown := set(names) - SECTIONS.keys():
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    if not DATA.exists():
        parser.error(f"{DATA} is missing. docs/quality.md says what it holds.")
    for name in names:
        print(f"## {SECTIONS[name].__doc__}\n", *SECTIONS[name].report(), "", sep="\n", flush=True)


main()
