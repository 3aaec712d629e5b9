import re

from playwright.sync_api import expect

# The emoji takes two UTF-16 units, so marks after it land only if offsets count code points.
PROGRAM = "/* 😀 <b> */ input(x, y);\nif (x > 0)\n  y = 1;\noutput(y / x);"
CELL = f"import dflearn\nexplorer = dflearn.parse({PROGRAM!r}).explore()\nexplorer"
# After its first verdict, a request takes steps that do nothing until the gate is open.
GATED = """\
from dflearn.feasibility.search import FeasibilitySearch
is_open, decide = False, FeasibilitySearch.decide
def gated(self, goals, budget):
    found = decide(self, goals, budget)
    yield next(filter(None, found))
    while not is_open:
        yield
    yield from found
FeasibilitySearch.decide = gated
"""


def opened(lab, *more_cells):
    lab.open([CELL, *more_cells])
    lab.command("notebook:run-cell")
    explorer = lab.output(0).locator(".df-explorer")
    expect(explorer).to_be_visible()
    return explorer


def add_test(explorer, text):
    explorer.get_by_label("New test").fill(text)
    explorer.get_by_label("New test").press("Enter")


def goals(explorer, selector):
    return explorer.locator(f".df-table {selector}").evaluate_all("chips => chips.map(chip => chip.dataset.goal)")


def test_a_lesson_by_keyboard(lab):
    explorer, keys = opened(lab), lab.page.keyboard
    expect(lab.output(0).locator("img")).to_be_hidden()
    picture = explorer.locator(".df-canvas svg").element_handle()

    add_test(explorer, "z=1")
    expect(explorer.locator(".df-tests [role=alert]")).to_contain_text("z")
    add_test(explorer, "x=2, y=5")
    expect(explorer.locator("[data-figure=all-uses]")).to_have_text("3/5 = 60%")
    assert goals(explorer, ".df-covered") == ["(x, 1, 3)", "(x, 1, (1, 2))", "(y, 2, 3)"]
    expect(explorer.locator("[data-node].df-path")).to_have_count(3)
    assert picture.evaluate("svg => svg.isConnected")

    explorer.locator("[data-goal='(x, 1, (1, 3))']").focus()
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "Enter"):
        keys.press(key)
    expect(explorer.locator(".df-words")).to_contain_text("(y, 1, 3) ○ Missing")
    for role, line in (("def", 1), ("kill", 3), ("use", 4)):
        expect(explorer.locator(f"[data-line='{line}'] .df-on-{role}")).to_have_text("y")

    explorer.get_by_label("Step forward").focus()
    keys.press("Enter")
    expect(explorer.locator(".df-run")).to_contain_text("Line 1 is next")
    keys.press("Enter")
    expect(explorer.locator(".df-memory .df-value")).to_have_text(["2", "5"])

    add_test(explorer, "0 0")
    expect(explorer.locator(".df-run")).to_contain_text("division by zero")
    explorer.get_by_role("tab", name="Matrix").press("Enter")
    expect(explorer.locator(".df-matrix td", has_text="●")).to_have_count(6)
    explorer.get_by_label("Count t1").press("Space")
    explorer.get_by_label("Criterion").select_option("all-nodes")
    expect(explorer.locator("[data-figure=all-nodes]")).to_have_text("2/3 = 66.7%")

    explorer.get_by_role("button", name="Edit").press("Enter")
    explorer.get_by_label("Program").press("Enter")
    assert explorer.get_by_label("Program").input_value().startswith("\n")
    explorer.get_by_label("Program").press("Backspace")
    explorer.get_by_label("Program").fill("input(x, y);\nx = = 1;")
    expect(explorer.locator(".df-editor [role=alert]")).to_contain_text("^")
    expect(explorer.locator("[data-node]")).to_have_count(3)
    explorer.get_by_label("Program").fill("input(x, y);")
    keys.press("Control+Enter")
    expect(explorer.locator("[data-node]")).to_have_count(1)
    expect(explorer.locator(".df-banner")).to_be_hidden()
    assert lab.errors == []


def test_a_missing_pair_offers_a_hint_and_then_a_test(lab):
    explorer = opened(lab)
    explorer.locator(".df-feasible[data-goal='(y, 2, 3)']").click()
    explorer.get_by_role("button", name="Hint").press("Enter")
    expect(explorer.locator(".df-words")).to_contain_text("x > 0 at node 1")
    lab.page.keyboard.press("Enter")
    explorer.get_by_role("button", name="Add it").click()
    expect(explorer.locator(".df-words")).to_contain_text("Covered by t1")
    explorer.get_by_role("button", name="Hide verdicts").click()
    expect(explorer.locator(".df-table .df-feasible")).to_have_count(0)


def test_clicks_are_answered_while_the_solver_works(lab):
    lab.open([GATED, CELL, "is_open = True"])
    lab.command("notebook:run-cell-and-select-next")
    lab.command("notebook:run-cell-and-select-next")
    explorer = lab.output(1).locator(".df-explorer")
    expect(explorer.locator(".df-progress")).to_contain_text("1/5 decided")
    explorer.get_by_role("button", name="Stop", exact=True).click()
    expect(explorer.locator(".df-progress")).to_contain_text("Stopped")
    explorer.get_by_role("button", name="Resume").click()
    expect(explorer.locator(".df-progress")).to_contain_text("decided")

    lab.notebook.locator(".jp-CodeCell .cm-content").nth(2).click()
    lab.page.keyboard.press("Control+Enter")
    expect(explorer.locator(".df-table .df-feasible")).to_have_count(5)
    expect(explorer.get_by_role("progressbar")).to_be_hidden()
    expect(lab.output(2).locator(".jp-OutputArea-child")).to_have_count(0)
    assert lab.errors == lab.script_errors == []


def test_clearing_the_output_stops_the_solver(lab):
    lab.open([GATED, CELL, "explorer.solver_view['state']"])
    lab.command("notebook:run-cell-and-select-next")
    lab.command("notebook:run-cell")
    expect(lab.output(1).locator(".df-progress")).to_contain_text("1/5 decided")
    lab.command("notebook:clear-cell-output")
    lab.command("notebook:move-cursor-down")

    def state():
        lab.command("notebook:run-cell")
        expect(lab.output(2)).to_contain_text(re.compile("running|stopped"))
        return lab.output(2).inner_text()

    # The view's last message and the cell race each other to the kernel.
    assert any("stopped" in state() for _ in range(20))


def test_a_reopened_notebook_shows_a_picture_trusted_or_not(lab):
    opened(lab)
    # The copy is unchanged, so it is trusted, and its new kernel knows nothing of the widget.
    lab.open(lab.save())
    expect(lab.output(0).get_by_text("model not found")).to_be_attached()
    expect(lab.output(0).get_by_text("model not found")).to_be_hidden()
    expect(lab.output(0).get_by_role("img", name=re.compile("def-use graph"))).to_be_visible()

    lab.reopen_without_kernel()
    expect(lab.output(0).get_by_role("img", name=re.compile("def-use graph"))).to_be_visible()
    expect(lab.output(0)).not_to_contain_text("widget")


def test_a_bug_parts_of_a_line_and_direct_tours(lab):
    source = "input(n);\nfor (i = 0; i < n; i++)\n  output(i);\nz = 0;\nif (n > 5) {\n  y = n / z;\n  output(y);\n}"
    lab.open([f"import dflearn\ndflearn.parse({source!r}, level='line').explore(['n=2'])"])
    lab.command("notebook:run-cell")
    explorer = lab.output(0).locator(".df-explorer")
    explorer.locator(".df-table .df-blocked[data-goal='(y, 6, 7)']").click()
    expect(explorer.locator(".df-words")).to_contain_text("⊘ Blocked.")
    expect(explorer.locator(".df-figures")).to_contain_text("division by zero")
    expect(explorer.locator(".df-goals .df-legend")).to_contain_text("blocked")

    explorer.get_by_role("button", name="d2c(i)").click()
    expect(explorer.locator(".df-words")).to_contain_text("dcu = {2c, 3}")
    assert "(n, 1, 6)" in goals(explorer, ".df-feasible")
    explorer.get_by_label("New test").fill("n=6")
    explorer.get_by_label("New test").press("Enter")
    expect(explorer.locator(".df-table .df-covered[data-goal='(n, 1, (5, 6))']")).to_be_visible()
    explorer.get_by_label("Direct").check()
    expect(explorer.locator(".df-table .df-infeasible[data-goal='(n, 1, (5, 6))']")).to_be_visible()
