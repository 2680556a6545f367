import re
from pathlib import Path

import numpy as np
import pytest

from spectral_pca.analysis.pca.model import fit
from spectral_pca.analysis.preprocessing.recipe import Recipe
from spectral_pca.analysis.preprocessing.steps import STEPS, baseline, parse_step
from spectral_pca.components.framework.view import View
from spectral_pca.components.workspace import pca_params
from tests.support.synthetic_spectra import mixed

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    prose = re.sub(r"```.*?```", "", text_of(page), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.is_file(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_the_index_lists_every_page():
    listed = set(re.findall(r"\]\((.*?\.md)\)", text_of("docs/README.md")))
    assert listed == {page.relative_to(ROOT / "docs").as_posix() for page in (ROOT / "docs").glob("*/*.md")}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_paths_that_a_page_names_exist(page):
    ours = text_of(page).partition("## Instrument files")[0]  # that section names files in other repositories
    named = re.findall(r"`((?:analysis|assets|benchmarks|components|spectral_pca|tests)/[\w./-]*)`", ours)
    assert [path for path in named if not (ROOT / path).exists()] == []


def test_the_step_that_the_architecture_shows_works_as_written(monkeypatch):
    code = re.search(r"## Adding a step.*?```python\n(.*?)```", text_of("docs/development/architecture.md"), re.DOTALL)[
        1
    ]
    names = dict(vars(baseline))
    exec(code, names)
    monkeypatch.setitem(STEPS, "offset", names["Offset"])
    spectra = mixed()
    model = fit(spectra, Recipe((parse_step("offset:percentile=50"),)))
    expected = spectra.values - np.median(spectra.values, axis=1, keepdims=True)
    np.testing.assert_allclose(model.preprocessor.mean, expected.mean(axis=0))


def test_each_shared_entry_of_a_link_is_documented_with_an_example_that_reads():
    rows = re.findall(r"^\| (`.*?`) \| .* \| `(.*)` \|$", text_of("docs/reference/links.md"), re.MULTILINE)
    examples = {name: example for names, example in rows for name in re.findall(r"`(.*?)`", names)}
    for param in pca_params.SHARED:
        assert param.write(View("/", examples)[param])
