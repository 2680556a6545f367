"""Follows the steps of docs/how-to/. `make pictures` has these tests renew the manual's pictures on the way.

test_practical.py follows "Host a class". Maps, groups and unknown species have files of their own, and are only
followed as far as their pictures here.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
import zipfile
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driving import click_at, drag, markers, open_example, press, query, settle, upload
from tests.support.live_server import COMMAND

HOW_TO = Path(__file__).parents[2] / "docs" / "how-to"
X = np.arange(400, 700, 2)
OILS = [f"{oil}_{number}" for oil in ("olive", "rapeseed") for number in (1, 2, 3)]


@pytest.fixture
def page(visit, address):
    return settle(visit(address))


@pytest.fixture
def oils(page, tmp_path):
    """The page after an upload of six spectra in columns, beside which stands a column of the lamp's intensity."""
    noise = np.random.default_rng(0).normal(0, 0.003, (6, len(X)))
    spectra = np.exp(-(((X - np.repeat([500, 580], 3)[:, None]) / 40) ** 2)) + noise
    table = np.column_stack([X, *spectra, 1.2 - ((X - 620) / 400) ** 2])
    np.savetxt(tmp_path / "oils.csv", table, "%.5g", ",", header=",".join(["x", *OILS, "lamp"]), comments="")
    upload(page, tmp_path / "oils.csv")
    page.wait_for_url("**data=*")
    return settle(page)


def picture(page, name):
    if folder := os.environ.get("SPECTRAL_PCA_PICTURES"):
        page.mouse.move(0, 0)
        page.wait_for_timeout(1_000)  # for the parts that are drawn later
        settle(page).screenshot(path=Path(folder, f"{name}.png"), style="#messages { display: none }")


def choose(page, menu, item):
    press(page, menu)
    press(page, item, "menuitem")


def download(page, control):
    with page.expect_download() as started:
        control.click()
    return started.value.path()


def download_from_menu(page, menu, item):
    press(page, menu)
    return download(page, page.get_by_role("menuitem", name=item).first)


def export_everything(page, folder):
    with zipfile.ZipFile(download_from_menu(page, "Export", "Everything")) as archive:
        archive.extractall(folder)
    return folder


def open_powders_with_snv(page):
    open_example(page, "White powders")
    press(page, "Add SNV")


def test_the_tour(page):
    open_example(page, "Coloured ions")
    expect(page.locator("#summary")).to_contain_text("60 spectra, 380–900 nm, absorbance")
    drag(page, "spectra-graph", (450, 0.8), (700, 0.8))
    click_at(page, "scores-graph", *markers(page, "scores-graph")[55])
    expect(page.locator("#inspector")).to_contain_text("Cu+Co+Cr 11")
    picture(page, "explore")
    page.go_back()
    expect(page.locator("#wavelengths-input")).to_have_value("")
    press(settle(page), "Quantify", "link")
    press(page, "Cu (mol/L)")
    expect(page.get_by_text("Expect predictions within")).to_be_visible()
    picture(page, "calibration")
    press(page, "Unknown species", "link")
    expect(page.locator("#species-summary h2")).to_have_text("3 species")
    assert "Coloured ions" in download_from_menu(settle(page), "Export", "Report").read_text(encoding="utf-8")
    press(page, "Explore", "link")
    page.get_by_label("More for Scores").click()
    press(page, "Explain this plot", "link")
    expect(page.locator("#lesson .mark").first).to_be_attached()
    picture(page, "lesson")


def test_fix_a_file_that_was_misread(oils):
    press(oils, "Data", "link")
    expect(oils.locator("#data-title")).to_contain_text("7 spectra")
    oils.get_by_role("checkbox", name="lamp").click()
    settle(oils).get_by_label("Axis is").select_option(label="Wavelength (nm)")
    press(settle(oils), "Apply")
    expect(oils.locator("#data-title")).to_contain_text("6 spectra in columns, 400–698 nm")


def test_add_labels(oils):
    press(oils, "Data", "link")
    press(oils, "Labels", "link")
    oils.get_by_label("Name of the new column").fill("oil")
    press(oils, "Add these labels")
    expect(oils.locator("[row-index='3'] [col-id='label:oil']")).to_have_text("rapeseed")

    sheet = "Sample,Year\n" + "".join(f"{name},{2020 + row}\n" for row, name in enumerate(OILS))
    with oils.expect_file_chooser() as chooser:
        press(oils, "Choose a sample sheet")
    chooser.value.set_files({"name": "years.csv", "mimeType": "text/csv", "buffer": sheet.encode()})
    expect(oils.get_by_label("Match on the column")).to_be_visible()
    expect(oils.locator("[row-index='3'] [col-id='label:Year']")).to_have_text("2023")

    settle(oils).get_by_label("Name of a new column").fill("shop")
    press(oils, "Add column")
    oils.locator("[row-index='0'] [col-id='label:shop']").dblclick()
    oils.locator(".ag-cell-inline-editing input").fill("market")
    oils.keyboard.press("Enter")
    expect(oils.locator("[row-index='0'] [col-id='label:shop']")).to_have_text("market")

    press(settle(oils), "Show the plots", "link")
    oils.get_by_role("combobox", name="Colour").select_option("oil")
    expect(oils.locator("#scores-graph .legend")).to_contain_text("rapeseed")


def test_choose_preprocessing_and_wavelengths(page):
    open_example(page, "White powders")
    choose(page, "Recipe", "Pin to compare")
    press(page, "Add SNV")
    page.locator("button.dashed", has_text="Add").click()
    press(page, "Savitzky–Golay", "menuitem")
    expect(page.locator("#step-form")).to_contain_text("Window")
    page.locator("#wavelengths-input").fill("1150-2400")
    page.keyboard.press("Enter")
    recipe = download_from_menu(settle(page), "Recipe", "Save as a file").read_text(encoding="utf-8")
    assert all(text in recipe for text in ("snv", "savgol", "1150-2400"))
    assert "pinned" in query(page)


def test_find_outliers_and_choose_the_number_of_components(page):
    open_powders_with_snv(page)
    press(page, "Diagnose", "link")
    expect(page.locator("#flags")).to_contain_text("1 outlier")
    page.locator("#flags").get_by_role("button", name="Starch 4b").click()
    picture(settle(page), "diagnose")
    page.locator("#inspector").get_by_role("button", name="Exclude").click()
    expect(page.locator("#role-chips")).to_contain_text("1 excluded")

    press(page, "Number of components", "link")
    for title in ("Noise floor", "Cross-validation"):
        expect(page.get_by_role("heading", name=title)).to_be_visible()
    page.get_by_role("combobox", name="Components").select_option("5")
    assert query(settle(page))["components"] == "5"


def test_check_the_identity_of_unknowns(page):
    open_powders_with_snv(page)
    press(page, "Identify", "link")
    press(page, "Train")
    expect(page.get_by_role("columnheader", name="False acceptance")).to_be_visible()
    press(page, "Test unknowns", "link")
    press(page, "Test this example's unknowns")
    page.locator("#verdict-table .ag-row", has_text="None").first.get_by_role("gridcell").first.click()
    expect(page.locator("#verdict-sentence")).to_contain_text("is accepted by no class")
    picture(page, "verdicts")
    assert "Drum A" in download(page, page.get_by_text("CSV", exact=True)).read_text(encoding="utf-8")


def test_find_amounts_from_reference_spectra(page):
    open_example(page, "Coloured ions")
    press(page, "Quantify", "link")
    press(page, "From references", "link")
    press(page, "Use this example's references")
    expect(page.get_by_role("row", name=re.compile("^Ni"))).to_contain_text("Not found")
    page.locator("#amounts-table").get_by_role("gridcell", name="Cu standard 3").click()
    amounts = download(settle(page), page.get_by_text("CSV", exact=True).last)
    assert "Cu standard 3" in amounts.read_text(encoding="utf-8")


def test_explore_a_map_and_find_its_groups(page):
    open_example(page, "Map of a tablet")
    page.get_by_label("Shown on the map").select_option(label="Three as RGB")
    click_at(settle(page), "map-graph", 3000, 2000)
    expect(page.locator("#inspector")).to_contain_text("X (µm)")
    picture(page, "map")
    page.goto(page.url.split("&")[0])
    press(settle(page), "Find groups")
    expect(page.locator("#scores-graph .legend")).to_contain_text("Group 2")
    picture(page, "groups")


def test_resolve_mixtures(page):
    open_example(page, "Titration of a dye")
    for name, role in (
        ("Quantify", "link"),
        ("Unknown species", "link"),
        ("Closure", "switch"),
        ("One maximum", "switch"),
    ):
        press(page, name, role)
    expect(page.locator("#species-list")).to_contain_text("the shaded bands show their range")
    picture(page, "species")


def test_repeat_an_analysis_on_the_command_line(oils, tmp_path):
    folder = export_everything(oils, tmp_path / "unpacked")
    shutil.copy(tmp_path / "oils.csv", folder / "tuesday.csv")
    text = (HOW_TO / "repeat-an-analysis.md").read_text(encoding="utf-8")
    lines = re.findall(r"^ +(spectral-pca .*)", text, re.MULTILINE)
    assert lines[0] in (folder / "command.txt").read_text(encoding="utf-8")
    for line in lines:
        subprocess.run([COMMAND, *shlex.split(line)[1:]], cwd=folder, check=True, capture_output=True)
    assert (folder / "results" / "report.html").is_file()


def test_carry_on_in_a_notebook(page, tmp_path):
    open_powders_with_snv(page)
    folder = export_everything(page, tmp_path)
    cells = json.loads((folder / "notebook.ipynb").read_text(encoding="utf-8"))["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    added = re.search(r"```python\n(.*?) *```", (HOW_TO / "notebook.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    script = "\n".join([*code, textwrap.dedent(added), "print(model.scores_table().loc['Starch 4b', 'Role'])"])
    run = subprocess.run([sys.executable, "-c", script], cwd=folder, capture_output=True, text=True)
    assert run.stdout.lower().endswith("excluded\n"), run.stderr


def test_go_back_to_an_earlier_version(oils):
    press(oils, "Data", "link")
    oils.get_by_role("checkbox", name="lamp").click()
    press(settle(oils), "Apply")
    press(oils, "History", "link")
    press(oils, "Open version 1")
    expect(oils.locator("#version-notes")).to_contain_text("This is version 1")
    oils.get_by_role("button", name="Restore").first.click()
    expect(oils.locator("#version-notes")).not_to_contain_text("This is version 1")
    expect(oils.locator("main")).to_contain_text("7 spectra")
