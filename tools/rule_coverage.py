#!/usr/bin/env python3
"""Runs the tests with `--stats`, and lists the rules in td/ that never fire. Fails below 95%.

Arguments go to `cargo test`; without any, every test runs, the ignored ones too.
"""

import json
import os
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


def main() -> int:
    os.chdir(Path(__file__).resolve().parent.parent)
    arguments = sys.argv[1:] or ["--tests", "--", "--include-ignored"]
    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ, "RULE_STATS": folder}
        tests = subprocess.run(["cargo", "test", "--no-fail-fast", *arguments], env=environment, check=False)
        fired = fired_rules(Path(folder))
    rules = subprocess.check_output(["cargo", "run", "-q", "--bin", "spvisel", "rules"], text=True).splitlines()
    unfired = [rule for rule in rules if rule.split("\t")[0] not in fired]
    share = 1 - len(unfired) / len(rules)
    print(*unfired, f"{len(rules) - len(unfired)} of {len(rules)} rules fired: {share:.1%}", sep="\n")
    return tests.returncode or int(share < GOAL)


if __name__ == "__main__":
    sys.exit(main())
