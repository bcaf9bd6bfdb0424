"""Command line of `check`: one subcommand per suite."""

import argparse
import importlib
import shlex
import sys

SUITES = ("corpus", "valid", "piglit", "cases", "maths", "speed", "scale", "runtime")


def main() -> int:
    parser = argparse.ArgumentParser(prog="check")
    commands = parser.add_subparsers(required=True)
    for name in SUITES:
        suite = importlib.import_module(f"harness.{name}")
        command = commands.add_parser(name, help=str(suite.__doc__).splitlines()[0], description=suite.__doc__,
                                      formatter_class=argparse.RawDescriptionHelpFormatter)
        command.add_argument("--compiler", type=shlex.split, default=["target/release/spvisel"],
                             help="command that takes `IN --filetype=obj -o OUT` (default: target/release/spvisel)")
        command.add_argument("--only", default="", help="keep the inputs whose name matches this regex")
        command.add_argument("--at-least", type=float, default=100.0, metavar="PERCENT",
                             help="exit 0 from this pass rate on")
        suite.arguments(command)
        command.set_defaults(run=suite.run)
    args = parser.parse_args()
    return args.run(args)


if __name__ == "__main__":
    sys.exit(main())
