#!/usr/bin/env python3
"""Writes td/grammar/ from the JSON grammars of Khronos's SPIRV-Headers."""

import argparse
import json
from pathlib import Path
from typing import Any

Json = dict[str, Any]

CORE = "spirv.core.grammar.json"
DEBUG_INFO = "extinst.nonsemantic.shader.debuginfo.100.grammar.json"
# The file to write, its JSON, the name to import, the class of its records, and the prefix of their names.
EXTENDED_SETS = [
    ("opencl", "extinst.opencl.std.100.grammar.json", "OpenCL.std", "OpenCLOp", "CL_"),
    ("glsl", "extinst.glsl.std.450.grammar.json", "GLSL.std.450", "GLSLOp", "GL_"),
    ("debug_info", DEBUG_INFO, "NonSemantic.Shader.DebugInfo.100", "DebugInfoOp", ""),
    ("debug_printf", "extinst.nonsemantic.debugprintf.grammar.json", "NonSemantic.DebugPrintf", "DebugPrintfOp", ""),
]
QUANTIFIERS = {None: "", "?": ":$optional", "*": ":$repeated"}
RESULT_KINDS = ("IdResultType", "IdResult")


def shape(operands: list[Json]) -> str:
    """The dag that lists `operands`, without the result and its type."""
    kinds = [f" Kind_{o['kind']}{QUANTIFIERS[o.get('quantifier')]}" for o in operands if o["kind"] not in RESULT_KINDS]
    return f"(shape{','.join(kinds)})"


def version(text: str) -> str:
    """A version as the tables write it: 13 for 1.3, and 0 for none."""
    return "0" if text == "None" else text.replace(".", "")


def strings(entry: Json, key: str) -> str:
    """The list of strings at `key`."""
    return json.dumps(entry.get(key, []))


def record(name: str, base: str, required: list[str], optional: list[str], entry: Json) -> str:
    """One `def`, without the trailing arguments that have their default."""
    while optional and optional[-1] in ("[]", "(shape)", "10"):
        optional = optional[:-1]
    body = f" {{ let LastVersion = {version(entry['lastVersion'])}; }}" if "lastVersion" in entry else ";"
    return f"def {name} : {base}<{', '.join(required + optional)}>{body}"


def availability(entry: Json) -> list[str]:
    """The version, capabilities and extensions of an instruction or an enumerant."""
    return [version(entry.get("version", "1.0")), strings(entry, "capabilities"), strings(entry, "extensions")]


def kind_record(kind: Json) -> str:
    """The record of an operand kind."""
    bases = kind.get("bases", [])
    if kind["kind"] == "PairLiteralIntegerIdRef":
        # A case of a switch is as wide as the selector, which the grammar says only in prose.
        bases = ["LiteralContextDependentNumber", "IdRef"]
    parts = ", ".join(f"Kind_{base}" for base in bases)
    required = [json.dumps(kind["kind"]), json.dumps(kind["category"])]
    return record(f"Kind_{kind['kind']}", "OperandKind", required, [f"[{parts}]"], kind)


def enumerant_record(kind: str, entry: Json) -> str:
    """The record of one value of the enumeration `kind`."""
    required = [json.dumps(kind), json.dumps(entry["enumerant"]), str(entry["value"])]
    optional = [*availability(entry), shape(entry.get("parameters", [])), strings(entry, "aliases")]
    return record(f"{kind}_{entry['enumerant']}", "Enumerant", required, optional, entry)


def core_record(entry: Json) -> str:
    """The record of a core instruction."""
    operands = entry.get("operands", [])
    results = sum(operand["kind"] in RESULT_KINDS for operand in operands)
    required = [str(entry["opcode"]), json.dumps(entry["class"]), str(results), shape(operands)]
    return record(entry["opname"], "CoreOp", required, [*availability(entry), strings(entry, "aliases")], entry)


def extended_records(grammar: Json, import_name: str, base: str, prefix: str) -> list[str]:
    """The class of an extended instruction set, then its records."""
    lines = [
        f"class {base}<string symbol, int number, dag operands, list<string> capabilities = []>",
        f'    : ExtendedOp<"{import_name}", symbol, number, operands, capabilities>;',
        "",
    ]
    for entry in grammar["instructions"]:
        required = [json.dumps(entry["opname"]), str(entry["opcode"]), shape(entry.get("operands", []))]
        lines.append(record(prefix + entry["opname"], base, required, [strings(entry, "capabilities")], entry))
    return lines


def write(directory: Path, name: str, include: str, lines: list[str]) -> None:
    """Writes one table with its include guard."""
    guard = f"GRAMMAR_{name.upper()}_TD"
    head = [
        "// Written by tools/grammar.py; do not edit. From SPIRV-Headers, Copyright The Khronos Group Inc., MIT license.",
        f"#ifndef {guard}",
        f"#define {guard}",
        f'include "grammar/{include}.td"',
        "",
    ]
    (directory / f"{name}.td").write_text("\n".join([*head, *lines, "", "#endif", ""]), encoding="utf-8")


def main() -> None:
    """Reads the grammars and writes the tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("headers", type=Path, help="the directory include/spirv/unified1 of SPIRV-Headers")
    parser.add_argument("--output", type=Path, default=Path(__file__).parent.parent / "td" / "grammar")
    arguments = parser.parse_args()

    def load(name: str) -> Json:
        return json.loads((arguments.headers / name).read_bytes())

    core = load(CORE)
    kinds = core["operand_kinds"] + load(DEBUG_INFO)["operand_kinds"]
    enumerants = [enumerant_record(kind["kind"], entry) for kind in kinds for entry in kind.get("enumerants", [])]
    write(arguments.output, "kinds", "classes", [kind_record(kind) for kind in kinds])
    write(arguments.output, "enumerants", "kinds", enumerants)
    write(arguments.output, "core", "kinds", [core_record(entry) for entry in core["instructions"]])
    for name, file, import_name, base, prefix in EXTENDED_SETS:
        write(arguments.output, name, "kinds", extended_records(load(file), import_name, base, prefix))


if __name__ == "__main__":
    main()
