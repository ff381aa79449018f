"""The manual's examples print what it says they do, and its links lead somewhere.

A `console` block holds shell commands after `$ `, each followed by its output. A `pycon` block is a Python
session. The blocks of a page run in order, in one empty folder.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys

import pytest

from tests.support import COMMAND, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TUTORIAL, NEW_FAMILY = ROOT / "docs/tutorial.md", ROOT / "docs/new-family.md"

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.M | re.S)
COMMAND_AND_OUTPUT = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)
TIME_RATE_OR_SIZE = re.compile(r"\d[\d,.]*(/s| s| min| bytes| KB| MB)\b")
PROGRESS_LINE = re.compile(r"^\w+( \w+)?: \d+%.*\n", re.M)  # only a slow machine prints one


def blocks_in(page, *languages):
    return [(language, text) for language, text in BLOCK.findall(page.read_text()) if language in languages]


def comparable(output):
    """The lines of some output, without the parts that depend on the machine."""
    masked = TIME_RATE_OR_SIZE.sub("#", PROGRESS_LINE.sub("", output))
    return [line.rstrip() for line in masked.splitlines()]


def check_commands(text):
    shell_function = f'gridmill() {{ {shlex.join(COMMAND)} "$@"; }}'
    for command, shown in COMMAND_AND_OUTPUT.findall(text):
        done = subprocess.run(
            ["bash", "-c", f"{shell_function}\n{command}"],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, done.stdout
        assert comparable(done.stdout) == comparable(shown), command


def check_session(text, variables):
    session = doctest.DocTestParser().get_doctest(text, variables, "the page", None, 0)
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE)
    differences = []
    runner.run(session, out=differences.append, clear_globs=False)
    assert not differences, "".join(differences)
    variables.update(session.globs)


def check_page(page, *languages):
    blocks, variables = blocks_in(page, *languages), {}
    assert blocks
    for language, text in blocks:
        if language == "console":
            check_commands(text)
        else:
            check_session(text, variables)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_tutorial_prints_what_it_shows():
    check_page(TUTORIAL, "console", "pycon")


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks_in(page, "pycon") and page not in (TUTORIAL, NEW_FAMILY)],
    ids=lambda page: page.name,
)
def test_python_examples_print_what_they_show(page):
    check_page(page, "pycon")


def test_the_example_plug_in_builds_and_runs_its_jobs(tmp_path, monkeypatch):
    source, site = tmp_path / "source", tmp_path / "site"
    source.mkdir()
    for _, text in blocks_in(NEW_FAMILY, "cython", "python", "toml"):
        name = text.partition("\n")[0].removeprefix("# ")
        (source / name).write_text(text)
    install = ["install", "--no-build-isolation", "--no-index", "--no-deps", "--target", site, source]
    subprocess.run([sys.executable, "-m", "pip", *install], env=os.environ | {"CFLAGS": "-O0"}, check=True)
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
    check_page(NEW_FAMILY, "console")


def test_no_python_example_goes_unchecked():
    """Only the plug-in's files are `python` blocks. Any other example must be a session, with its output."""
    assert [page for page in PAGES if blocks_in(page, "python")] == [NEW_FAMILY]


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", BLOCK.sub("", page.read_text())):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_in(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme, *pages = PAGES
    assert [page.name for page in pages if f"(docs/{page.name})" not in readme.read_text()] == []
