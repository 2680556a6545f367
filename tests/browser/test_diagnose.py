import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import click_at, press, query, settle, upload
from tests.support.synthetic_outliers import contaminated
from tests.support.synthetic_spectra import to_csv

SPOILT = [4, 5, 20, 21, 22, 23]


@pytest.fixture(params=["simulated", "octane"])
def with_six_outliers(request, tmp_path):
    """A file, its number of spectra, and the names of the outliers. Those of octane have added alcohol."""
    if request.param == "simulated":
        return to_csv(contaminated(SPOILT), tmp_path / "mixtures.csv"), 40, [f"s{row + 1}" for row in SPOILT]
    return request.getfixturevalue("public_data") / "data/octane.csv", 39, ["s25", "s26", "s36", "s37", "s38", "s39"]


def test_six_outliers_are_found_excluded_and_reported(visit, address, with_six_outliers, tmp_path):
    path, n, outliers = with_six_outliers
    page = settle(visit(address))
    upload(page, path)
    page.locator("#scores-graph").wait_for()
    press(page, "Diagnose", "link")
    expect(page.locator("[data-flag=outlier] h3")).to_have_text("6 outliers")
    named = page.locator("[data-flag=outlier] [data-select]:has(small)")
    assert sorted(text.split()[0] for text in named.all_inner_texts()) == sorted(outliers)
    expect(page.locator("#distances-graph .flag.outlier")).to_have_attribute("d", re.compile(r"^(M[^M]+){6}$"))

    press(page, "Exclude 6 outliers")
    expect(page.locator("#flags")).to_contain_text("No outliers")
    expect(page.locator("#distances-graph .flag.outlier")).to_have_count(0)
    press(page, "Export")
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="Report").click()
    download.value.save_as(tmp_path / "report.html")

    report = visit((tmp_path / "report.html").as_uri(), offline=True)
    expect(report.locator("#scores .scatterlayer .point")).to_have_count(n - 6)
    expect(report.locator(".js-plotly-plot")).to_have_count(6)
    assert report.locator("tr:has(td:text-is('excluded')) th").all_inner_texts() == outliers


def test_the_plots_are_controls_and_the_command_is_copied(visit, address):
    page = visit(f"{address}/diagnose?data=example-powders", permissions=["clipboard-read", "clipboard-write"])
    click_at(settle(page), "residuals-graph", 1800, 7)
    assert query(page)["selected"] == "7"
    expect(page.locator("#residuals-graph .picked-lines")).to_have_count(1)
    expect(page.locator("#distances-graph .ring")).to_have_count(1)
    page.locator("#residuals-panel .plot").press("ArrowDown")
    assert query(settle(page))["selected"] == "8"

    press(page, "Number of components", "link")
    page.locator("#cumulative-graph .point").first.wait_for()
    click_at(settle(page), "cumulative-graph", 7, 99)
    assert query(page)["components"] == "7"

    press(page, "Export")
    page.get_by_role("menuitem", name="Copy the command").click()
    expect(page.get_by_role("status").filter(has_text="Copied.")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").endswith("-aligned.csv --recipe recipe.json")


def test_the_ticks_of_robust_distances_rise_from_bottom_to_top(visit, address):
    page = settle(visit(f"{address}/diagnose?data=example-titration"))
    press(page, "Robust")
    ticks = page.locator("#distances-graph .ytick").all_text_contents()
    values = [float(tick.removesuffix("×")) for tick in ticks]
    assert len(values) > 4
    assert values == sorted(values)
