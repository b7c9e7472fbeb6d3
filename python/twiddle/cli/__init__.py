"""The `twiddle` command. Exit status: 0, 1 for a refusal, 2 for a wrong call."""

import sys
from typing import Annotated

import typer

from .._errors import Error
from .._text import printable
from .._version import __version__
from . import (
    acvp,
    bench,
    convert,
    decaps,
    encaps,
    export,
    inspect,
    keygen,
    multiply,
    otbn,
    profile,
    report,
    reproduce,
    risqv,
    synth,
    targets,
)

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,  # its tracebacks can show local variables, and so secrets
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for command in (
    keygen.keygen,
    encaps.encaps,
    decaps.decaps,
    inspect.inspect,
    convert.convert,
    acvp.acvp,
    multiply.multiply,
    targets.targets,
    bench.bench,
    report.report,
    profile.profile,
    synth.synth,
    reproduce.reproduce,
    export.export,
):
    app.command()(command)
app.add_typer(otbn.app, name="otbn")
app.add_typer(risqv.app, name="risqv")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"twiddle {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """ML-KEM (FIPS 203), fast on every class of hardware."""


def main() -> None:
    try:
        if sys.stdout is None:
            raise OSError("standard output is closed")
        app(prog_name="twiddle")
    except (Error, OSError) as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(1)
