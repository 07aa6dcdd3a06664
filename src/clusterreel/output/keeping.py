"""Rendering a lesson again in other formats, without losing those that its folder has."""

from dataclasses import replace

from clusterreel.algorithms import BUILT_IN, EXPLAIN
from clusterreel.installed import installed_versions
from clusterreel.output.contents import Contents
from clusterreel.output.formats import FORMATS
from clusterreel.output.formats.html import Html
from clusterreel.output.recipe import Recipe
from clusterreel.output.store import Store


def with_earlier_formats(contents: Contents, store: Store) -> Contents:
    """Widen both to the formats that the folder holds of the same lesson.

    The folder ends as if they had all been asked for at once, so that a rebuild gives it again.
    Files that are sure to come out the same are not drawn again, and an edit to one survives.
    """
    earlier, recipe = store.earlier(), contents.recipe
    was = earlier.recipe
    if was is None or replace(recipe.seen_from(was), formats=was.formats) != was:
        return contents
    others = [name for name in was.formats if name in FORMATS and name not in recipe.formats]
    files = {name: FORMATS[name](contents).among(earlier.files) for name in others}
    there = {name: [(store.folder / file).is_file() for file in files[name]] for name in others}
    # A format whose files have all been deleted is no longer wanted.
    formats = [name for name in FORMATS if name in recipe.formats or any(there.get(name, ()))]
    is_sure = earlier.versions == installed_versions() and _tells_all(recipe)
    kept = {name: files[name] for name in formats if is_sure and all(there.get(name, [False]))}
    if formats != was.formats:
        kept.pop(Html.name, None)  # it lists the others
    store.recipe = replace(recipe, formats=formats)
    store.kept = {file: earlier.files[file] for names in kept.values() for file in names}
    return replace(contents, recipe=store.recipe, kept=kept)


def _tells_all(recipe: Recipe) -> bool:
    """A recipe has neither the names of a frame's columns, nor all that a user's code may read."""
    algorithms = [entry.partition("@")[0] for entry in recipe.entries] or [recipe.algorithm]
    return bool(recipe.data) and all(n in BUILT_IN or n.startswith(EXPLAIN) for n in algorithms)
