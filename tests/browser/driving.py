"""Works the page as a person does."""

from urllib.parse import parse_qs, urlsplit

_STILL = """() => new Promise((resolve) => {
  let quiet = 0;
  const look = () => {
    const undrawn = (graph) => graph.offsetParent && !graph.querySelector('.overlay');
    const busy = !document.querySelector('#page > *') || [...document.querySelectorAll('.graph')].some(undrawn)
      || document.querySelector('[aria-busy=true], .dash-graph--pending, .sketched');
    quiet = busy ? 0 : quiet + 1;
    quiet > 4 ? resolve() : setTimeout(look, 50);
  };
  look();
  setTimeout(resolve, 60000);
})"""
_PLACE = """([graph, x, y]) => {
  const plot = document.querySelector(`#${graph} .js-plotly-plot`), {left, top} = plot.getBoundingClientRect();
  const {xaxis: across, yaxis: up} = plot._fullLayout;
  return [left + across._offset + across.c2p(x), top + up._offset + up.c2p(y)];
}"""
_MARKERS = """(graph) => document.querySelector(`#${graph} .js-plotly-plot`)._fullData.flatMap(
  ({meta, x, y}) => (meta?.rows ?? []).map((row, index) => [row, x[index], y[index]]))"""

_FILES = """([name, text]) => {
  const files = new DataTransfer();
  files.items.add(new File([text], name));
  return files;
}"""


def settle(page):
    """Waits until nothing is under way and every plot is drawn."""
    page.evaluate(_STILL)
    return page


def place(page, graph, x, y):
    """The pixel of a point in a plot's own units."""
    return page.evaluate(_PLACE, [graph, x, y])


def markers(page, graph):
    """The (x, y) of each sample in a plot, by row."""
    return {row: (x, y) for row, x, y in page.evaluate(_MARKERS, graph)}


def click_at(page, graph, x, y):
    page.mouse.click(*place(page, graph, x, y))
    settle(page)


def drag(page, graph, *points):
    page.mouse.move(*place(page, graph, *points[0]))
    page.mouse.down()
    for point in points[1:]:
        page.mouse.move(*place(page, graph, *point), steps=4)
    page.mouse.up()
    settle(page)


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=role == "button").first.click()
    settle(page)


def upload(page, *paths):
    page.locator("input[type=file]").first.set_input_files(paths)
    page.locator("#progress").wait_for(state="hidden")
    settle(page)


def drop(page, selector, name, text):
    """Drops a text file on an element."""
    files = page.evaluate_handle(_FILES, [name, text])
    page.dispatch_event(selector, "drop", {"dataTransfer": files})


def query(page):
    return {name: values[0] for name, values in parse_qs(urlsplit(page.url).query).items()}


def open_example(page, name):
    """A saved model that another test has left may be called after the example."""
    page.locator(".examples").get_by_role("link", name=name).click()
    settle(page)
