"""Follows docs/how-to/explore-a-map.md and plot-a-series.md."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from spectral_pca.analysis.examples import ions, tablet
from spectral_pca.service.row_lists import unpack
from tests.browser.driving import click_at, drag, markers, place, press, query, settle
from tests.browser.finger import PHONE, in_view, stroke

TABLET = tablet.spectra()
ACROSS, UP = TABLET.metadata["X (µm)"], TABLET.metadata["Y (µm)"]
BOX = [(2100, 1100), (4100, 1100), (4100, 3100), (2100, 3100)]
IN_BOX = np.flatnonzero((ACROSS > 2100) & (ACROSS < 4100) & (UP > 1100) & (UP < 3100)).tolist()
IMAGE = "document.querySelector('#map-graph .js-plotly-plot').data.find(({meta}) => meta?.pixels).z.bdata"
IS_VEILED = "([x, y]) => document.querySelector('#map-graph .veil').isPointInFill(new DOMPoint(x, y))"


def selected(page):
    return unpack(query(page).get("selected", "")).tolist()


def choose(page, label, option):
    page.get_by_label(label).select_option(label=option)
    settle(page)


def is_veiled(page, row):
    box = page.locator("#map-graph .js-plotly-plot").bounding_box()
    x, y = place(page, "map-graph", ACROSS[row], UP[row])
    return page.evaluate(IS_VEILED, [x - box["x"], y - box["y"]])


def test_the_map_is_linked_both_ways_and_refits_without_the_background(visit, address):
    page = settle(visit(f"{address}/?data=example-tablet"))
    (left, bottom), (right, top) = (place(page, "map-graph", each, each) for each in (0, 4000))
    assert right - left == pytest.approx(bottom - top, abs=1)
    click_at(page, "map-graph", ACROSS[500], UP[500])
    expect(page.locator("#inspector")).to_contain_text(TABLET.names[500])
    choose(page, "Shown on the map", "Three as RGB")
    drag(page, "map-graph", *BOX)
    assert selected(page) == IN_BOX
    expect(page.locator("#scores-graph .ring")).to_be_attached()

    page.locator("#scores-graph .legend .traces", has_text="Glass").locator(".legendtoggle").click()
    expect(page.locator("#inspector")).to_contain_text(TABLET.names[0])
    glass = np.flatnonzero(TABLET.metadata["main substance"] == "Glass").tolist()
    assert selected(settle(page)) == glass
    assert (is_veiled(page, glass[5]), is_veiled(page, IN_BOX[-1])) == (False, True)
    before = page.evaluate(IMAGE)
    press(page, "Exclude")
    assert page.evaluate(IMAGE) != before
    assert markers(page, "scores-graph").keys().isdisjoint(glass)


def test_the_map_follows_a_drag_and_its_scale_bar_a_zoom(visit, address):
    page = settle(visit(f"{address}/?data=example-tablet"))
    before = page.evaluate(IMAGE)
    page.mouse.move(*place(page, "spectra-graph", 500, 2500))
    page.mouse.down()
    page.mouse.move(*place(page, "spectra-graph", 600, 2500), steps=3)
    page.wait_for_function(f"(before) => {IMAGE} !== before", arg=before)
    page.mouse.up()
    settle(page).get_by_label("More for Map").click()
    page.locator("#map-panel").get_by_role("button", name="Zoom", exact=True).click()
    drag(settle(page), "map-graph", (3000, 2000), (4200, 3000))
    expect(page.locator("#map-graph .annotation")).to_have_text("200 µm")
    bar = page.locator("#map-graph .shapelayer path").bounding_box()
    (left, _), (right, _) = (place(page, "map-graph", x, 2500) for x in (3200, 3400))
    assert bar["width"] == pytest.approx(right - left, abs=1)


def test_a_finger_lassoes_pixels_and_marks_and_unmarks_a_band(visit, address):
    page = settle(visit(f"{address}/?data=example-tablet&map=main substance", **PHONE))
    in_view(page, "#map-graph")
    legend, bar, image = (
        page.locator(f"#map-graph {each}").bounding_box() for each in (".legend", ".annotation", ".hm image")
    )
    assert legend["y"] + legend["height"] <= bar["y"] + 2
    assert image["width"] > 200
    stroke(page, *(place(page, "map-graph", *corner) for corner in BOX))
    assert selected(page) == IN_BOX
    press(page, "Mark a band")
    in_view(page, "#spectra-graph")
    stroke(page, *(place(page, "spectra-graph", x, 2000) for x in (800, 1200)))
    assert list(map(float, query(page)["bands"].split("-"))) == pytest.approx([800, 1200], abs=8)
    button = page.locator("#spectra-graph circle.unmark").bounding_box()
    stroke(page, (button["x"] + 7, button["y"] + 7))
    assert query(page).keys().isdisjoint({"bands", "wavelengths"})


def test_a_marked_band_gives_beers_law_and_the_plot_follows_it(visit, address):
    page, spectra = settle(visit(f"{address}/?data=example-ions")), ions.spectra()
    press(page, "Mark a band")
    page.get_by_label("Marked bands", exact=True).and_(page.locator("input")).fill("810")
    page.keyboard.press("Enter")
    expect(page.locator("#loadings-graph .marked")).to_be_visible()
    choose(page, "Plotted on x", "Cu (mol/L)")
    choose(page, "Plotted on y", "Height 810")
    page.get_by_label("More for Scores").click()
    press(page, "Straight line")
    equation = page.locator("#scores-graph .annotation").text_content()
    absorptivity = ions.references().values[0, spectra.x == 810] / 0.07  # of the copper stock
    assert float(re.match(r"y = (\S+) x", equation)[1]) == pytest.approx(absorptivity[0], rel=0.02)

    drag(page, "spectra-graph", (810, 0.5), (700, 0.5), (520, 0.5))
    at = float(query(page)["bands"])
    heights = [y for _, (_, y) in sorted(markers(page, "scores-graph").items())]
    assert at == pytest.approx(520, abs=2)
    np.testing.assert_allclose(heights, spectra.values[:, spectra.x == at].ravel(), atol=1e-6)
    page.go_back()
    expect(page.locator("#scores-graph .ytitle")).to_have_text("Height at 810 nm")


def test_a_control_chart_names_its_limits_and_selects_samples(visit, address):
    page = settle(visit(f"{address}/?data=example-ions&held-out=50-59"))
    choose(page, "Plotted on x", "Run order")
    choose(page, "Plotted on y", "Q")
    key = page.locator("#scores-graph").get_by_text("Dashed: 95 % limit. Dotted: limit for new spectra").bounding_box()
    assert key["y"] + key["height"] <= page.locator("#scores-graph .nsewdrag").bounding_box()["y"] + 1
    row, highest = max(markers(page, "scores-graph").items(), key=lambda each: each[1][1])
    click_at(page, "scores-graph", *highest)
    assert selected(page) == [row]
    press(page, "PCs")
    assert query(page).keys().isdisjoint({"x", "y", "join"})
