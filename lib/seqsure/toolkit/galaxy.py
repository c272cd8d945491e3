"""A tool's parameters as Galaxy macros: its form, and the Cheetah template that makes its command line."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Comment, Element, SubElement, indent, tostring

from seqsure.toolkit.parameters import Format, Parameter
from seqsure.toolkit.tool import Tool

DATATYPES: dict[Format, list[str]] = {
    "alignments": ["bam", "unsorted.bam", "qname_sorted.bam", "cram", "sam"],
    "bed": ["bed", "interval"],
    "fasta": ["fasta", "fasta.gz"],
    "json": ["json"],
    "mpileup": ["pileup", "tabular"],
    "results": ["tar"],
    "table": ["tabular", "tsv", "csv", "txt", "xlsx", "tabular.gz"],
    "variants": ["vcf", "vcf_bgzip", "bcf"],
}
SET_BY_GALAXY = ("out", "threads", "report")
ADVANCED = "advanced"
_WIDEST_SLIDER = 100
_TYPED_WITH_UNITS = 1e10  # a number that can be this large gets a text field, which takes 20M and 3.1G


def macros_xml(tools: Iterable[Tool[Any]]) -> str:
    """For a tool such as `pool-bias`: the macro `pool_bias_inputs` and the token `@POOL_BIAS_COMMAND@`.

    Fields that a wrapper puts inside the macro follow the tool's input.
    """
    macros = Element("macros")
    macros.append(Comment(" Made from the tools' declarations by scripts/regenerate.py. Do not edit. "))
    for tool in tools:
        module = tool.name.replace("-", "_")
        parameters = [parameter for parameter in tool.described if parameter.name not in SET_BY_GALAXY]
        command = SubElement(macros, "token", name=f"@{module.upper()}_COMMAND@")
        command.text = "".join(f"\n{line}" for line in _command(module, parameters)) + "\n    "

        form = SubElement(macros, "xml", name=f"{module}_inputs")
        section = Element("section", name=ADVANCED, title="Advanced options", expanded="false")
        for parameter in parameters:
            (section if parameter.advanced else form).append(_field(parameter))
        form.insert(sum(parameter.positional for parameter in parameters), Element("yield"))
        form.extend([section] if len(section) else [])
    indent(macros, "    ")
    return tostring(macros, encoding="unicode") + "\n"


def _is_reference(parameter: Parameter) -> bool:
    return parameter.formats == ("fasta",)


def _field(parameter: Parameter) -> Element:
    if _is_reference(parameter):
        macro = "required_reference" if parameter.required else "optional_reference"
        return Element("expand", macro=macro, label=parameter.label, help=parameter.help)
    field = Element(
        "param", {"name": parameter.name} if parameter.positional else {"argument": parameter.flag}
    )
    if parameter.default is True:
        field.attrib = {"name": parameter.name, **field.attrib}
    if parameter.kind is bool:
        on, off = ("", parameter.flag) if parameter.default else (parameter.flag, "")
        field.attrib |= {
            "type": "boolean",
            "truevalue": on,
            "falsevalue": off,
            "checked": _flag(parameter.default),
        }
    elif parameter.kind is Path:
        datatypes = dict.fromkeys(name for kind in parameter.formats for name in DATATYPES[kind])
        field.attrib |= {
            "type": "data",
            "format": ",".join(datatypes),
            "optional": _flag(not parameter.required),
        }
        field.attrib |= {"multiple": "true"} if parameter.many else {}
    elif parameter.choices:
        _make_select(field, parameter)
    else:
        _make_typed(field, parameter)
    field.attrib |= {"label": parameter.label, "help": parameter.help}
    return field


def _make_select(field: Element, parameter: Parameter) -> None:
    chosen = [] if parameter.required else parameter.text(parameter.default).split(",")
    field.attrib |= {"type": "select", "optional": _flag(chosen == [""])}
    field.attrib |= {"multiple": "true"} if parameter.many else {}
    for choice in parameter.choices:
        SubElement(field, "option", value=choice, selected=_flag(choice in chosen)).text = choice


def _make_typed(field: Element, parameter: Parameter) -> None:
    default = "" if parameter.required else parameter.text(parameter.default)
    optional = not default and not parameter.required
    field.attrib |= {"type": "text", "value": default, "optional": _flag(optional)}
    if parameter.kind is str or parameter.many or (parameter.maximum or 0) >= _TYPED_WITH_UNITS:
        SubElement(field, "expand", macro="any_text" if parameter.kind is str else "numbers")
        return
    field.set("type", "integer" if parameter.kind is int else "float")
    limits = {"min": parameter.minimum, "max": parameter.maximum}
    bounds = {name: str(parameter.kind(bound)) for name, bound in limits.items() if bound is not None}
    # Bounds on the field itself make Galaxy draw a slider, which misleads on a wide range or an empty field.
    if bounds and (optional or (parameter.maximum or 0) > _WIDEST_SLIDER):
        SubElement(field, "validator", bounds, type="in_range")
    else:
        field.attrib |= bounds


def _flag(value: bool) -> str:
    return "true" if value else "false"


def _command(module: str, parameters: list[Parameter]) -> Iterator[str]:
    """The tokens that it uses are in macros.xml. `$words` gathers the arguments, quoted for the shell."""
    yield "@START@"
    for parameter in parameters:
        value = f"${ADVANCED}.{parameter.name}" if parameter.advanced else f"${parameter.name}"
        if parameter.kind is bool:
            yield f"#silent $words.extend(str({value}).split())"
        elif parameter.kind is Path:
            yield f"#set $flag = '{'' if parameter.positional else parameter.flag + '='}'"
            if _is_reference(parameter):
                yield from (f"#set $choice = {value}", "@LINK_REFERENCE@")
            else:
                yield f"#set $datasets = {value if parameter.many else f'[{value}]'} if {value} else []"
                yield "@LINK_DATASETS@"
        else:
            yield f"#if str({value}) not in ('', 'None')"
            yield f"    #silent $words.append('{parameter.flag}=' + str({value}))"
            yield "#end if"
    yield f"@PYTHON@ -m seqsure_tools.{module} @ARGUMENTS@"
