"""Between a tool's parameters and the words of a command, in both directions."""

import argparse
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from seqsure import __version__
from seqsure.errors import UsageError
from seqsure.toolkit.parameters import Parameter


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see {self.prog} --help")


def parse_command(
    program: str, description: str, example: str, parameters: Sequence[Parameter], words: Sequence[str]
) -> dict[str, Any]:
    """The values that `words` give, by field name. Prints and exits for `--help` and `--version`."""
    needed = [_usage(parameter) for parameter in parameters if parameter.positional or parameter.required]
    parser = _Parser(
        prog=program,
        usage=" ".join([program, *needed, "[options]"]),
        description=description,
        epilog=f"Example: {program} {example}",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"seqsure {__version__}")
    advanced = parser.add_argument_group("advanced options")
    for parameter in parameters:
        name, settings = _argparse_settings(parameter)
        (advanced if parameter.advanced else parser).add_argument(name, **settings)

    typed = vars(parser.parse_intermixed_args(words))
    values: dict[str, Any] = {}
    for parameter in parameters:
        given = typed[parameter.name]
        if not given:
            if parameter.required:
                message = f"{parameter.flag} is needed: {parameter.help}"
                raise UsageError(message, parameter=parameter.name)
        elif parameter.kind is bool:
            values[parameter.name] = not parameter.default
        elif parameter.many:
            values[parameter.name] = tuple(item for text in given for item in parameter.parse(text))
        elif parameter.positional and len(given) > 1:
            message = f"takes one {parameter.flag} file, not {len(given)}; run it once for each"
            raise UsageError(message, parameter=parameter.name)
        else:
            values[parameter.name] = parameter.parse(given[-1])
    return values


def command_words(parameters: Sequence[Parameter], values: Mapping[str, Any]) -> list[str]:
    """The shortest command that `parse_command` turns back into `values`."""
    words: list[str] = []
    for parameter in parameters:
        value = values.get(parameter.name, parameter.default)
        if value == parameter.default:
            continue
        if parameter.positional:
            paths = map(str, value if parameter.many else [value])
            words += [f"./{path}" if path.startswith("-") and path != "-" else path for path in paths]
        elif parameter.kind is bool:
            words.append(parameter.flag)
        else:
            text = parameter.text(value)
            words += [f"{parameter.flag}={text}"] if text.startswith("-") else [parameter.flag, text]
    return words


def explain(parameter: Parameter) -> str:
    """A parameter's help for someone who sees its flag and not its label."""
    if parameter.default is True:
        return f"Switch off: {parameter.label[0].lower()}{parameter.label[1:]}. {parameter.help}"
    default = "" if parameter.required or parameter.kind is bool else parameter.text(parameter.default)
    label = parameter.label if parameter.label.endswith("?") else f"{parameter.label}."
    return f"{label} {parameter.help}" + (f" Default: {default}." if default else "")


def placeholder(parameter: Parameter) -> str:
    """What stands for the value in help: `N`, `FILE` or `raw|psafe`, with `,...` for a list."""
    names = {"int": "N", "float": "X", "str": "TEXT", "Path": "DIR" if parameter.name == "out" else "FILE"}
    return ("|".join(parameter.choices) or names[parameter.kind.__name__]) + ",..." * parameter.many


def _usage(parameter: Parameter) -> str:
    if not parameter.positional:
        return f"{parameter.flag} {placeholder(parameter)}"
    text = parameter.flag + "..." * parameter.many
    return text if parameter.required else f"[{text}]"


def _argparse_settings(parameter: Parameter) -> tuple[str, dict[str, Any]]:
    settings: dict[str, Any] = {"help": explain(parameter).replace("%", "%%")}
    if parameter.positional:
        return parameter.name, settings | {"nargs": "*", "metavar": parameter.flag}
    settings["dest"] = parameter.name
    if parameter.kind is bool:
        return parameter.flag, settings | {"action": "store_true"}
    return parameter.flag, settings | {"action": "append", "metavar": placeholder(parameter)}
