#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""names.py SEED: records regions with awkward names, and finds each of
them as it was typed in every report, figure, page and export."""

import base64
import csv
import glob
import html.parser
import json
import random
import re
import subprocess
import sys
import xml.etree.ElementTree

PIECES = [bytes([byte]) for byte in range(1, 128)] + [
    piece.encode() for piece in (
        "%s", "%d", "%n", "%%", "% c", "%f", "%", "%", "&amp;", "&#65;",
        "&#x41;", "&lt", "<b>", "]]>", "<!--", "</script>", "\\n", "\\101",
        "\\U+0041", "\\", "${x}", "$(x)", "`x`", "@x", "{/Bold x}", "x^2_3",
        "=1+1", "'", '"', ",", ";", "  ", " ", "größe", "计算", "😀", "\u2028",
        "\ufffe", "\uffff", "\u0085", "NaN")] + [b"\xff", b"\xc3", b"\xed\xa0"]
NAMES_IN_A_RUN = 6
# A figure cuts a longer name short, and marks that with three dots.
SHOWN_IN_FIGURES = 28


def invent_name(generator: random.Random, length: int) -> bytes:
    name = b""
    while len(name) < length:
        name += generator.choice(PIECES[127:] if generator.random() < 0.7
                                 else PIECES)
    return name[:255]


def as_shown(name: bytes) -> str:
    """A byte that is not printable text is spelled as its number."""
    def spell(match: re.Match[str]) -> str:
        raw = match.group().encode(errors="surrogateescape")
        return "".join(f"\\x{byte:02x}" for byte in raw)

    return re.sub("[\x01-\x1f\x7f-\x9f\udc80-\udcff\ufffe\uffff]", spell,
                  name.decode(errors="surrogateescape"))


def run(*words: str | bytes) -> str:
    return subprocess.run(words, check=True,
                          stdout=subprocess.PIPE).stdout.decode()


class Page(html.parser.HTMLParser):
    def __init__(self, path: str) -> None:
        super().__init__()
        self.texts: list[str] = []
        self.figures: dict[str, list[str]] = {}
        with open(path, encoding="utf-8") as file:
            self.feed(file.read())

    def handle_starttag(self, tag: str,
                        attrs: list[tuple[str, str | None]]) -> None:
        values = {key: value or "" for key, value in attrs}
        if tag == "figure":
            self.figure = values["id"]
        if tag == "img":
            self.figures[self.figure] = texts_of_svg(
                base64.b64decode(values["src"].split(",")[1]))

    def handle_data(self, data: str) -> None:
        self.texts.append(data)


def texts_of_svg(data: bytes) -> list[str]:
    root = xml.etree.ElementTree.fromstring(data)
    return ["".join(text.itertext()) for text in root.iter()
            if text.tag.endswith("}text")]


def is_drawn(name: str, texts: list[str]) -> bool:
    return name in texts or any(
        text.endswith("...") and len(text) > SHOWN_IN_FIGURES and
        name.startswith(text[:-3]) for text in texts)


def expect(is_true: bool, name: str, where: str) -> None:
    if not is_true:
        sys.exit(f"{name!r} is not as typed in {where}")


def check_reports(names: list[str]) -> None:
    report = json.loads(run("perfvar", "report", "--json", "run"))
    compared = json.loads(run("perfvar", "compare", "--json", "run", "run"))
    texts = [run("perfvar", "report", "run"),
             run("perfvar", "compare", "run", "run")]
    for name in names:
        for result in report, compared:
            expect(name in [region["name"] for region in result["regions"]],
                   name, "JSON")
        expect(all(name in text for text in texts), name, "the text")


def check_pages(names: list[str]) -> None:
    run("perfvar", "report", "--html", "report.html", "run")
    run("perfvar", "compare", "--html", "compare.html", "run", "run")
    report, compared = Page("report.html"), Page("compare.html")
    for name in names:
        expect(name in report.texts and name in compared.texts, name, "a page")
        expect(is_drawn(name, compared.figures["changes"]), name, "changes")
        expect(any(is_drawn(name, texts) for texts in report.figures.values()),
               name, "the report's figures")


def check_exports(names: list[str]) -> None:
    for kind in "csv", "perfetto", "otf2":
        run("perfvar", "export", "--format", kind, "-o", kind, "run")
    with open("csv/calls.csv", encoding="utf-8", newline="") as file:
        cells = {row["region"] for row in csv.DictReader(file)}
    with open("perfetto", encoding="utf-8") as file:
        trace = json.load(file)
    events = {event.get("name") for event in trace["traceEvents"]}
    definitions = run("otf2-print", "-G", glob.glob("otf2/*.otf2")[0])
    for name in names:
        # An apostrophe keeps a spreadsheet from running a cell as a formula.
        expect("'" * (name[0] in "=+-@'") + name in cells, name, "CSV")
        expect(name in events, name, "Perfetto's trace")
        expect(f'"{name}"' in definitions, name, "OTF2")


def main() -> None:
    generator = random.Random(int(sys.argv[1]))
    names = {invent_name(generator, length) for length in
             [255] + [generator.randrange(1, 12)
                      for _ in range(NAMES_IN_A_RUN - 1)]}
    run("perfvar", "run", "-o", "run", "--", "instrumented", "names",
        *sorted(names) * 12)
    shown = [as_shown(name) for name in sorted(names)]
    check_reports(shown)
    check_pages(shown)
    check_exports(shown)


main()
