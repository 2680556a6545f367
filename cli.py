"""The `spectral-pca` command. Each command imports what it needs, so that only `serve` pays for Dash."""

import functools
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from analysis.commands.answer import Answer, printable
from analysis.errors import UserError
from analysis.limits import Limits
from service.settings import Settings, is_loopback

if TYPE_CHECKING:
    from analysis.commands.inputs import RecipeOptions

Paths = tuple[Path, ...]
PATH = click.Path(readable=False, path_type=Path)  # whoever opens it says what is wrong, without the usage around it


class Commands(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # not every console has ² or a sample's letters
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(printable(str(error))) from None


def answering(command: Callable[..., Answer]) -> Callable[..., None]:
    """Gives a command its FILE arguments, the limits and --json, and prints its answer."""

    @click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE...")
    @click.option("--json", "as_json", is_flag=True, help="Print all the results, as one JSON object.")
    @functools.wraps(command)
    def run(as_json: bool, **arguments: Any) -> None:
        answer = command(limits=Settings.from_environment().limits, **arguments)
        try:
            click.echo(answer.as_json() if as_json else answer.as_text())
        except BrokenPipeError:
            raise  # the reader has seen enough, and click ends quietly
        except OSError as error:
            raise UserError(f"The answer can't be written: {error.strerror}.") from None

    return run


def with_recipe(command: Callable[..., Answer]) -> Callable[..., Answer]:
    """Gives a command the options of a recipe, as its argument `recipe`."""

    @click.option("--recipe", "file", type=PATH, metavar="FILE", help="A recipe that the page saved.")
    @click.option("--step", "steps", multiple=True, metavar="STEP", help="Such as snv or savgol:window=11. Repeatable.")
    @click.option("--wavelengths", multiple=True, metavar="PICK", help="Such as 400-550,735.5.")
    @click.option("--scale", type=click.Choice(["none", "auto", "pareto"], case_sensitive=False))
    @click.option("--samples", multiple=True, metavar="A,B", help="Use only these samples.")
    @click.option("--exclude", multiple=True, metavar="C,D", help="Leave these samples out.")
    @functools.wraps(command)
    def run(**arguments: Any) -> Answer:
        from analysis.commands.inputs import RecipeOptions

        options = {name: arguments.pop(name) for name in RecipeOptions.__dataclass_fields__}
        return command(recipe=RecipeOptions(**options), **arguments)

    return run


@contextmanager
def progress_line() -> Iterator[Callable[[int, int, str], None]]:
    """One line that rewrites itself and then goes, on a terminal only."""

    def show(text: str) -> None:
        if sys.stderr.isatty():
            click.echo(f"\r{printable(text):60.60}\r", err=True, nl=False)

    try:
        yield lambda done, total, what: show(f"{done / total:4.0%} {what}")
    finally:
        show("")


data_dir_option = click.option(
    "--data-dir", type=click.Path(file_okay=False, path_type=Path), help="Where the store is kept."
)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="spectral-pca")
def main() -> None:
    """Explore spectra by principal component analysis. A FILE of spectra may be a folder or a zip archive too."""


@main.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Any but loopback means --hosted.")
@click.option("--port", default=8050, show_default=True)
@click.option("--workers", type=click.IntRange(min=1), help="The number of processes.")
@data_dir_option
@click.option("--no-browser", is_flag=True, help="Don't open a browser.")
@click.option("--hosted", is_flag=True, help="Serve other people, with an instructor's key and rooms.")
@click.option("--allow-anonymous", is_flag=True, help="When hosted, let anyone upload.")
def serve(
    host: str,
    port: int,
    workers: int | None,
    data_dir: Path | None,
    no_browser: bool,
    hosted: bool,
    allow_anonymous: bool,
) -> None:
    """Run the dashboard."""
    from app import create_app
    from service import serving

    hosted = hosted or not is_loopback(host)
    settings = Settings.from_environment(hosted=hosted, data_dir=data_dir, allow_anonymous=allow_anonymous or None)
    serving.serve(lambda: create_app(settings), settings, host, port, workers, open_browser=not no_browser)


@main.command()
@answering
def read(files: Paths, limits: Limits) -> Answer:
    """Show what files hold, as it is stored."""
    from analysis.commands.read import answer

    return answer(files, limits)


@main.command()
@answering
@with_recipe
@click.option("--components", type=int, metavar="K", help="How many to keep, in place of the suggested number.")
@click.option("--project", multiple=True, type=PATH, metavar="FILE", help="New spectra for the model. Repeatable.")
@click.option("--out", type=PATH, metavar="DIR", help="Write the report, the workbook, the tables and the recipe here.")
def pca(
    files: Paths, limits: Limits, recipe: "RecipeOptions", components: int | None, project: Paths, out: Path | None
) -> Answer:
    """Fit a PCA, flag outliers, and project new spectra."""
    from analysis.commands.pca import answer, study_of

    study = study_of(files, recipe, components, project, limits)
    if out is None:
        return answer(study)
    from components.report.files import save

    return answer(study, save(study, out, [*files, *project, *filter(None, [recipe.file])]))


@main.command()
@answering
@with_recipe
@click.option("--class-column", required=True, metavar="C", help="The column that names each spectrum's class.")
@click.option("--replicate-column", metavar="R", help="The column of specimens; found by default, - for none.")
@click.option("--library", required=True, type=PATH, metavar="FILE", help="Made, or added to if it is there.")
def train(
    files: Paths,
    limits: Limits,
    recipe: "RecipeOptions",
    class_column: str,
    replicate_column: str | None,
    library: Path,
) -> Answer:
    """Train one model a class, and cross-validate the library."""
    from analysis.commands.train import answer

    with progress_line() as progress:
        return answer(files, recipe, class_column, replicate_column, library, progress, limits)


@main.command()
@answering
@click.option("--library", required=True, type=PATH, metavar="FILE", help="From `train`, or from the Identify page.")
def classify(files: Paths, limits: Limits, library: Path) -> Answer:
    """Say which classes of a library accept each spectrum."""
    from analysis.commands.classify import answer

    return answer(files, library, limits)


@main.command()
@answering
@with_recipe
@click.option("--references", required=True, multiple=True, type=PATH, metavar="FILE", help="Repeatable.")
def match(files: Paths, limits: Limits, recipe: "RecipeOptions", references: Paths) -> Answer:
    """Find reference spectra in mixtures, and their amounts."""
    from analysis.commands.match import answer

    return answer(files, recipe, references, limits)


@main.command()
@click.argument("file", type=PATH)
@data_dir_option
def backup(file: Path, data_dir: Path | None) -> None:
    """Copy the whole store to a new file. The server may be running."""
    from service.store.backup import backup

    click.echo(backup(Settings.from_environment(data_dir=data_dir), file))


@main.command()
@click.argument("file", type=PATH)
@data_dir_option
def restore(file: Path, data_dir: Path | None) -> None:
    """Fill an empty store from a backup."""
    from service.store.backup import restore

    click.echo(restore(Settings.from_environment(data_dir=data_dir), file))


@main.command()
@data_dir_option
@click.option("--address", default="http://127.0.0.1:8050", show_default=True, help="Where the server is reached.")
def sign_in_link(data_dir: Path | None, address: str) -> None:
    """Print the link that signs the instructor in."""
    from service.access import sign_in_link

    click.echo(sign_in_link(Settings.from_environment(data_dir=data_dir), address))
