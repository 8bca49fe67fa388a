"""The words on a magic's first line. Those of nvcc4jupyter mean here what they mean there."""

import argparse
import shlex
from typing import NoReturn

from IPython.core.error import UsageError

from warpglass.extension import Profiler, defaults

# Their values are themselves flags, such as "-O2", which argparse would take for its own.
FLAGS_OF_FLAGS = {
    "-c": "--compiler-args",
    "--compiler-args": "--compiler-args",
    "-a": "--profiler-args",
    "--profiler-args": "--profiler-args",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}\n{self.format_help()}")

    def parse_line(self, line: str) -> argparse.Namespace:
        words = iter(shlex.split(line))
        joined = [
            f"{FLAGS_OF_FLAGS[word]}={next(words, '')}" if word in FLAGS_OF_FLAGS else word for word in words
        ]
        return self.parse_args(joined)


def group_parser(name: str) -> Parser:
    parser = Parser(prog=name, add_help=False)
    parser.add_argument("-g", "--group", required=True)
    return parser


def with_program_flags(parser: Parser) -> Parser:
    parser.add_argument(
        "-c", "--compiler-args", default=defaults.compiler_args, help="more flags for the compiler"
    )
    parser.add_argument("--device", default="auto", help="auto is a GPU, else the simulator; sim checks")
    parser.add_argument("--args", default="", help="the program's arguments")
    parser.add_argument("--timeout", type=float, help="in seconds")
    parser.add_argument("--no-check", action="store_true", help="simulate faster")
    parser.add_argument(
        "--no-raise-error", action="store_true", help="go on to the next cell after a failure"
    )
    parser.add_argument("-t", "--timeit", action="store_true")
    parser.add_argument("-p", "--profile", action="store_true")
    parser.add_argument("-l", "--profiler", type=Profiler, default=defaults.profiler, metavar="ncu|nsys")
    parser.add_argument("-a", "--profiler-args", default=defaults.profiler_args)
    return parser


def cell_parser() -> Parser:
    parser = with_program_flags(Parser(prog="%%cuda", add_help=False))
    parser.add_argument("--kernel", help="run this kernel alone")
    for name in ("grid", "block", "shared"):
        parser.add_argument(f"--{name}", help="numbers or formulas")
    parser.add_argument(
        "--arg",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a variable of the notebook, or a value as `warpglass run` takes it",
    )
    parser.add_argument("--lesson", help="run and check the cell as an answer to this lesson")
    return parser
