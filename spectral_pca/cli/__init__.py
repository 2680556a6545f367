"""The `spectral-pca` command, with one file for each subcommand.

A subcommand's file is imported only when that subcommand is run, so `--help` is quick and only `serve` loads Dash.
"""

import io
import sys
from typing import Any

import click

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.cli.answer import printable
from spectral_pca.cli.startup import import_subcommand

SUMMARIES = {
    "serve": "Run the dashboard.",
    "read": "Show which spectra files contain.",
    "pca": "Fit a PCA, flag outliers, and project new spectra.",
    "cluster": "Find groups of similar spectra, by their scores.",
    "train": "Train a library of classes, and cross-validate it.",
    "classify": "Find which classes of a library accept each spectrum.",
    "calibrate": "Fit PLS or PCR to reference values, and cross-validate it.",
    "predict": "Predict values for new spectra with a calibration.",
    "match": "Find reference spectra in mixtures, and their amounts.",
    "resolve": "Find the spectra and amounts of unknown species in mixtures.",
    "backup": "Copy the whole store to a new file.",
    "restore": "Fill an empty store from a backup.",
    "sign-in-link": "Print the link that signs the instructor in.",
}
"""Each subcommand's line in `--help`. Its file and its function have its name, with _ in place of -."""


class LazyGroup(click.Group):
    """Lists the subcommands from `SUMMARIES`, and imports the one that is run.

    This follows the lazy group in click's "Complex Applications". That one imports in `get_command`, which `--help`
    calls for every subcommand, so ours imports in `resolve_command`.
    """

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if name is not None:
            module = name.replace("-", "_")
            command = getattr(import_subcommand(f"{__name__}.{module}"), module)
        return name, command, rest

    def main(self, *args: Any, **kwargs: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # not every console can show ² or a sample's name
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(printable(str(error))) from None


@click.group(
    cls=LazyGroup,
    commands=[click.Command(name, short_help=summary) for name, summary in SUMMARIES.items()],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="spectral-pca")
def main() -> None:
    """Explore spectra by principal component analysis. A FILE of spectra may also be a folder or a zip archive."""
