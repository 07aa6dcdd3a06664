"""argparse, with options taken from dataclass fields and values that may start with a minus."""

import argparse
import textwrap
from collections.abc import Collection, Iterable, Sequence
from dataclasses import MISSING, Field, fields
from typing import Any, Literal, NoReturn, get_args, get_origin

from clusterreel.cli import COMMANDS
from clusterreel.errors import InputError, flag, suggestion
from clusterreel.options import Options, alternatives, annotations
from clusterreel.output.files import output_path

_PLACEHOLDERS = {int: "N", float: "X"}


class Parser(argparse.ArgumentParser):
    """One command's arguments. An option made from a field is left out unless it is given."""

    def __init__(self, command: str, usage: str = "", examples: Sequence[str] = ()) -> None:
        summary = COMMANDS[command][1]
        lines = [f"  clusterreel {command} {example}".rstrip() for example in examples]
        super().__init__(
            prog=f"clusterreel {command}",
            usage=f"%(prog)s {usage}".rstrip(),
            description="\n".join(
                [f"{summary[0].upper()}{summary[1:]}."] + ["\nexamples:"] * bool(lines) + lines
            ),
            formatter_class=_Formatter,
            allow_abbrev=False,
        )

    def add_fields(self, title: str, kind: type[Options], without: Collection[str] = ()) -> None:
        for item in fields(kind):
            if item.name not in without:
                self.add_field(self.group(title), kind, item, described(item))

    def group(self, title: str) -> Any:
        """The section of the help with this title."""
        earlier = (group for group in self._action_groups if group.title == title)
        return next(earlier, None) or self.add_argument_group(title)

    def add_output(self, metavar: str, help: str, required: bool = False) -> None:
        self.group("output").add_argument(
            "-o", "--output", metavar=metavar, help=help, required=required
        )

    def add_flag(self, name: str, help: str) -> None:
        self.add_argument(name, action="store_true", help=help)

    def add_quiet(self) -> None:
        help = "print no progress or notes"
        self.group("output").add_argument("-q", "--quiet", action="store_true", help=help)

    def add_field(self, group: Any, kind: type, item: Field[Any], help: str) -> None:
        annotation = annotations(kind)[item.name]
        # Both -k and --k, since a one-letter name is also the long name.
        flags = dict.fromkeys([flag(item.name), "--" + item.name.replace("_", "-")])
        how: dict[str, Any]
        if annotation is bool:
            how = {"action": argparse.BooleanOptionalAction if item.default else "store_true"}
        else:
            is_list = any(get_args(one)[-1:] == (...,) for one in alternatives(annotation))
            how = {"action": _Extend if is_list else "store", "metavar": _metavar(item, annotation)}
        text = help.replace("%", "%%")
        group.add_argument(*flags, dest=item.name, default=argparse.SUPPRESS, help=text, **how)

    def parse(self, argv: Sequence[str]) -> dict[str, Any]:
        options, positionals = self.separate(argv)
        if "-h" in options or "--help" in options:
            self.print_help()
            self.exit()
        for name in map(_name, options):
            if name not in self._option_string_actions:
                self.refuse(name)
        given = vars(self.parse_args(options + ["--"] * bool(positionals) + positionals))
        if given.get("output") is not None:
            given["output"] = output_path(given["output"], "o")
        return given

    def separate(self, argv: Sequence[str]) -> tuple[list[str], list[str]]:
        """Options, each joined to its value, and positionals.

        Left alone, argparse takes the value in `--xlim -3,3` for an option.
        """
        options: list[str] = []
        positionals: list[str] = []
        rest = list(argv)
        while rest:
            word = rest.pop(0)
            if word == "--":
                return options, positionals + rest
            if word == "-" or not word.startswith("-"):
                positionals.append(word)
                continue
            known = self._option_string_actions
            wants_value = known[word].nargs != 0 if word in known else _name(word) == word
            if wants_value and rest and rest[0] not in known:
                word = f"{word}={rest.pop(0)}"
            options.append(word)
        return options, positionals

    def refuse(self, option: str) -> NoReturn:
        raise InputError(f"{option} is not an option of '{self.prog}'.{self.hint(option)}")

    def hint(self, option: str) -> str:
        # Judged without their dashes, which would make any two short names look alike.
        word, names = option.lstrip("-"), self._option_string_actions
        near = [n for n in names if (word[2:] and word in n) or suggestion(word, [n.lstrip("-")])]
        return suggestion(option, near) or f" See '{self.prog} --help'."

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}.\n{self.format_usage().strip()}")


class _Formatter(argparse.RawDescriptionHelpFormatter):
    """Wraps an option's help, and keeps its line breaks."""

    def _split_lines(self, text: str, width: int) -> list[str]:
        return [line for part in text.splitlines() for line in textwrap.wrap(part, width)]


class _Extend(argparse.Action):
    """A repeated list option adds to the list: `--missing -200 --missing -9999`."""

    def __call__(self, parser: Any, namespace: Any, value: Any, option: Any = None) -> None:
        earlier = getattr(namespace, self.dest, None)
        setattr(namespace, self.dest, value if earlier is None else f"{earlier},{value}")


def _name(word: str) -> str:
    """An option without the value joined to it, as in --fps=24 or -k3."""
    return word[:2] if word[2:].isdigit() else word.partition("=")[0]


def described(item: Field[Any]) -> str:
    """A field's help text, with its default."""
    text: str = item.metadata.get("help", "")
    default = _typed_default(item)
    return f"{text} (default: {default})".strip() if default and "default" not in text else text


def _typed_default(item: Field[Any]) -> str:
    """A field's default as it would be typed, or nothing if it has none worth showing."""
    if item.default is MISSING or item.default is None or item.default is False:
        return ""
    return ",".join(map(str, item.default if isinstance(item.default, tuple) else [item.default]))


def _metavar(item: Field[Any], annotation: Any) -> str:
    words = (_words(kind) for kind in alternatives(annotation) if kind is not type(None))
    return item.metadata.get("metavar") or "|".join(word for some in words for word in some)


def _words(kind: Any) -> Iterable[str]:
    if get_origin(kind) is Literal:
        return map(str, get_args(kind))
    return [_PLACEHOLDERS.get(kind, "TEXT" if kind is str else "VALUE")]
