import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
WEB = {"dash", "dash_ag_grid", "dash_mantine_components", "plotly", "flask", "werkzeug"}
SQL = {"sqlalchemy", "sqlite3", "psycopg"}
TESTS_ONLY = {"sklearn", "pytest", "tests", "benchmarks", "pickle"}
FORBIDDEN = {
    "analysis": {"service", "components", "app", "cli", *WEB, *SQL},
    "service": {"components", "app", "cli", "dash", "plotly"},
    "components": {"app", "cli", *SQL},
    "components/figures": {"service", *WEB},
}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield (node.module or "").partition(".")[0]


@pytest.mark.parametrize("folder", FORBIDDEN)
def test_a_layer_imports_only_those_below_it(folder):
    files = list((ROOT / folder).rglob("*.py"))
    breaches = {
        str(path): names for path in files if (names := set(imported_by(path)) & (FORBIDDEN[folder] | TESTS_ONLY))
    }
    assert files
    assert breaches == {}


def test_the_command_loads_no_web_framework_until_it_serves():
    script = "import sys, cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert WEB.isdisjoint(loaded.split())
