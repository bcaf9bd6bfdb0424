#!/usr/bin/env python3
"""Runs the tests with `--stats`, and lists the rules in td/ that never fire. Fails below 95%.

Arguments go to `cargo test`; without any, every test runs, the ignored ones too.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

GOAL = 0.95


def fired_rules(folder: Path) -> set[str]:
    """The names in each saved `--stats=json`. An input that was refused left a message instead."""
    lines = (line for path in folder.iterdir() for line in path.read_bytes().splitlines())
    stats = (json.loads(line) for line in lines if line.startswith(b'{"stages"'))
    return {rule["name"] for one in stats for rule in one["rules"] if rule["file"]}


def refusals() -> dict[str, str]:
    """The message of each rule that refuses its input: by its name, or if it has none by `FILE.td:LINE`."""
    tables = [path.relative_to("td") for path in sorted(Path("td").rglob("*.td")) if b"(Refuse" in path.read_bytes()]
    root = "".join(f'include "{table}"\n' for table in ["spvisel.td", *tables])
    records = json.loads(subprocess.check_output(["llvm-tblgen-22", "-I", "td", "--dump-json"], input=root.encode()))
    return {
        rule["!locs"][0] if rule["!anonymous"] else rule["!name"]: refusal[1]
        for rule in (records[name] for name in records["!instanceof"]["Rule"])
        if (refusal := re.search(r'\(Refuse "([^"]*)"', rule["To"]["printable"]))
    }


def refusing_rules(folder: Path, rules: list[str]) -> set[str]:
    """The names of the rules whose message a saved error holds. Rules that share a message count together."""
    saved = b"\n".join(path.read_bytes() for path in folder.iterdir())
    seen = {key for key, message in refusals().items() if message.encode() in saved}
    columns = (rule.split("\t") for rule in rules)
    return {name for name, _, place in columns if name in seen or Path(place).name in seen}


def main() -> int:
    os.chdir(Path(__file__).resolve().parent.parent)
    arguments = sys.argv[1:] or ["--tests", "--", "--include-ignored"]
    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ, "RULE_STATS": folder}
        tests = subprocess.run(["cargo", "test", "--no-fail-fast", *arguments], env=environment, check=False)
        listing = subprocess.check_output(["cargo", "run", "-q", "--bin", "spvisel", "rules"], text=True)
        rules = listing.splitlines()
        refusing = refusing_rules(Path(folder), rules)
        fired = fired_rules(Path(folder)) | refusing
    unfired = [rule for rule in rules if rule.split("\t")[0] not in fired]
    share = 1 - len(unfired) / len(rules)
    print(*unfired, f"{len(rules) - len(unfired)} of {len(rules)} rules fired: {share:.1%}", sep="\n")
    print(f"{len(refusing)} of those refuse their input, and were counted by their message")
    return tests.returncode or int(share < GOAL)


if __name__ == "__main__":
    sys.exit(main())
