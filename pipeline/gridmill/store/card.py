"""README.md: the dataset card, whose header tells Hugging Face `datasets` where the rows are."""

import json
import re
from collections.abc import Iterator

from gridmill.store.encoding import Encoding
from gridmill.store.folder import DATA
from gridmill.store.manifest import Manifest, Recipe, shown_options


def card_for(manifest: Manifest) -> str:
    recipe, totals = manifest["recipe"], manifest["totals"]
    splits = ", ".join(f"{rows:,} in `{name}`" for name, rows in totals.get("splits", {}).items())
    summary = (
        f"{totals['rows']:,} rows{splits and f' ({splits})'}, "
        f"written by gridmill {manifest['versions']['gridmill']}. "
        f'In this folder, load them with `pandas.read_parquet("{DATA}")` or `gridmill.open(".")`.'
    )
    title = f"# gridmill {recipe['job']} {recipe['family']}"
    sections = [_yaml_header(manifest), [title], [summary], _column_table(manifest), _recipe_section(recipe)]
    return "\n\n".join(map("\n".join, sections)) + "\n"


def _yaml_header(manifest: Manifest) -> Iterator[str]:
    """Leaves out empty splits, which Hugging Face refuses. Names are quoted, as YAML reads `no` as false."""
    splits = {name: f"{name}-*" for name, rows in manifest["totals"].get("splits", {}).items() if rows}
    yield from ("---", f"tags: [gridmill, {manifest['recipe']['family']}]")
    yield from ("configs:", "- config_name: default", "  data_files:")
    for name, stem in (splits or {"train": "*"}).items():
        yield f'  - split: "{name}"\n    path: {DATA}/{stem}.parquet'
    yield "---"


def _column_table(manifest: Manifest) -> Iterator[str]:
    yield from ("## Columns", "", "| Column | Type | Meaning |", "|---|---|---|")
    meanings = manifest.get("meanings", {})
    for name, kind in manifest["columns"].items():
        shown = f"`{name}`" if name.isidentifier() else _escaped(name)
        yield f"| {shown} | {_escaped(kind)} | {meanings.get(name, '')} |"
    if "encoding" in manifest:
        yield f"\nIn a board's array, from `to_numpy`, {Encoding(**manifest['encoding']).legend()}."


def _recipe_section(recipe: Recipe) -> Iterator[str]:
    yield from ("## Recipe", "", "To reproduce the rows, save this and run `gridmill run FILE -o DIR`:", "")
    settings = {"job": recipe["job"], "family": recipe["family"], **shown_options(recipe)}
    yield "```toml"
    yield from (f"{name} = {_as_toml(value)}" for name, value in settings.items() if value is not None)
    if "input" in recipe:
        yield f'input = "puzzles.txt"  # the same {recipe["input"]["rows"]:,} puzzles, in the same order'
    for name, puzzles in zip("ab", recipe.get("inputs", ()), strict=False):
        yield f'{name} = "{name}.txt"  # the same {puzzles["rows"]:,} puzzles, in the same order'
    if "exclude" in recipe:
        yield 'exclude = "excluded.txt"  # the same puzzles to keep out'
    yield "```"
    if supply := recipe.get("supply"):
        yield (
            f"\nIt needs the same {supply['name']}: {supply['entries']:,} entries, "
            f"with the hash `{supply['sha256']}` in the manifest."
        )


def _escaped(text: str) -> str:
    """The text with character references in place of anything that Markdown or HTML could read as markup."""
    return re.sub(r"[^A-Za-z0-9 ,:]", lambda match: f"&#{ord(match[0])};", text)


def _as_toml(value: object) -> str:
    """A value as one line of TOML, with nothing in it that could end a code block or start a tag."""

    def escaped(match: re.Match[str]) -> str:
        code = ord(match[0])
        return f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"

    text = json.dumps(value, ensure_ascii=False).encode(errors="replace").decode()
    return re.sub("[`<>]|[^ -~]", escaped, text)
