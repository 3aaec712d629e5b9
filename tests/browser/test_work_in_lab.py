"""Nothing that a user types in a widget is lost, and the notebook's keys work inside one."""

import json
import re
from importlib.metadata import version

import pytest
from playwright.sync_api import expect

SOURCE = "input(x, y);\nif (x > 0)\n  y = 1;\noutput(y);"
EDITED = SOURCE.replace("x > 0", "x > 7") + " // <img src=x onerror=alert(1)>"
SETUP = f"import dflearn\nprogram = dflearn.parse({SOURCE!r})"
QUERY = "cover EDGES(@BASICBLOCKENTRY)"


def add_test(widget, text):
    field = widget.get_by_label("New test")
    field.fill(text)
    field.press("Enter")
    expect(field).to_have_value("")


def listed(widget):
    return widget.locator(".df-test")


def still(cell):
    return cell.outputs[0].data["text/html"]


def test_work_survives_a_save_a_restart_and_reopening_in_lab(lab):
    survives(lab)


def test_work_survives_a_save_a_restart_and_reopening_in_notebook_7(notebook7):
    survives(notebook7)


def survives(tab):
    tab.open([SETUP, "program.explore()", "program.query()", "program.explore()"])
    tab.run_all()
    explorer, query, other = (tab.output(cell).locator(".df-widget") for cell in (1, 2, 3))
    add_test(explorer, "x=9, y=2")
    add_test(explorer, "x=-4, y=3")
    query.get_by_label("Query", exact=True).fill(QUERY)
    explorer.get_by_role("button", name="Edit").click()
    explorer.get_by_label("Program").fill(EDITED)
    # The save comes before the pause in the typing that would have sent the edit.
    shown = ("x=9, y=2", "x=-4, y=3", "Edited program", "x &gt; 7", "&lt;img")
    tab.save_by_key(
        explorer.get_by_label("Program"),
        lambda cells: all(text in still(cells[1]) for text in shown) and QUERY in still(cells[2]),
    )

    tab.restart_and_reopen()
    expect(tab.output(1).get_by_text("Your work")).to_be_visible()
    tab.run_all()
    expect(listed(explorer)).to_have_text(["t1 x=9, y=2", "t2 x=-4, y=3"])
    expect(explorer.get_by_text("edited", exact=True)).to_be_visible()
    expect(explorer.locator(".df-code")).to_contain_text("x > 7")
    expect(explorer.locator(".df-code")).to_contain_text("<img src=x")
    expect(query.get_by_label("Query", exact=True)).to_have_value(QUERY)
    expect(other.locator(".df-work")).to_contain_text("What you type here is saved")
    expect(listed(other)).to_have_count(0)
    assert tab.errors == []


def test_work_outlives_changes_to_its_cell_and_can_be_copied_and_cleared(lab):
    lab.open([SETUP, "program.explore()"])
    lab.run_all()
    explorer = lab.output(1).locator(".df-widget")
    add_test(explorer, "x=9, y=2")
    explorer.get_by_role("button", name="Edit").click()
    explorer.get_by_label("Program").fill(EDITED)
    explorer.get_by_role("button", name="Done").click()
    expect(explorer.get_by_label("Program")).to_be_hidden()
    explorer.get_by_label("New test").fill("x=1, ")
    lab.command("notebook:clear-all-cell-outputs")
    lab.run(1, "program.explore(['x=0, y=0'], 'branch')")
    expect(listed(explorer)).to_have_text(["t1 x=0, y=0", "t2 x=9, y=2"])
    expect(explorer.get_by_label("New test")).to_have_value("x=1, ")

    explorer.get_by_role("button", name="Start afresh").click()
    expect(listed(explorer)).to_have_text(["t1 x=0, y=0"])
    expect(explorer.get_by_text("edited", exact=True)).to_be_hidden()
    expect(explorer.get_by_label("New test")).to_have_value("")
    lab.save_by_key(explorer.get_by_label("New test"), lambda cells: "x=9" not in json.dumps(cells))
    explorer.get_by_role("button", name="Bring it back").click()
    expect(explorer.get_by_label("New test")).to_have_value("x=1, ")

    lab.run(1, f"dflearn.parse({SOURCE.replace('y = 1', 'y = 5')!r}).explore()")
    explorer.get_by_text("1 set aside").click()
    expect(explorer.locator(".df-code")).to_contain_text("y = 5")
    explorer.get_by_role("button", name="Use it").click()
    expect(explorer.locator(".df-code")).to_contain_text("x > 7")

    explorer.get_by_role("button", name="Copy as a cell").click()
    expect(lab.notebook.locator(".jp-CodeCell")).to_have_count(3)
    lab.run(2)
    expect(listed(lab.output(2))).to_have_text(["t1 x=9, y=2"])
    expect(lab.output(2).locator(".df-code")).to_contain_text("x > 7")
    assert (lab.errors, lab.script_errors) == ([], [])


def test_text_with_an_error_or_typed_with_no_kernel_comes_back(lab):
    lab.open([SETUP, "program.explore()", "program.query()"])
    lab.run_all()
    explorer, query = (lab.output(cell).locator(".df-widget") for cell in (1, 2))
    query.get_by_label("Query", exact=True).fill("cover EDGES(")
    expect(query.locator(".df-messages.df-error")).to_be_visible()
    lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    explorer.get_by_role("button", name="Edit").click()
    explorer.get_by_label("Program").fill("input(x")
    lab.save_by_key(explorer.get_by_label("Program"), lambda cells: "dflearn_work" in cells[1].metadata)
    lab.restart_and_reopen()
    lab.run_all()
    expect(explorer.get_by_label("Program")).to_have_value("input(x")
    expect(query.get_by_label("Query", exact=True)).to_have_value("cover EDGES(")
    assert (lab.errors, lab.script_errors) == ([], [])


@pytest.mark.skipif(version("ipywidgets").startswith("7."), reason="JupyterLab 4 cannot show any VBox of ipywidgets 7")
def test_a_widget_with_no_cell_of_its_own_says_that_it_is_not_saved(lab):
    lab.open([SETUP, "import ipywidgets\nipywidgets.VBox([program.explore()])"])
    lab.run_all()
    explorer = lab.output(1).locator(".df-widget")
    add_test(explorer, "x=9, y=2")
    expect(explorer.locator(".df-work")).to_contain_text("is not saved")
    explorer.get_by_role("button", name="Start afresh").click()
    expect(listed(explorer)).to_have_count(0)
    explorer.get_by_role("button", name="Bring it back").click()
    expect(listed(explorer)).to_have_text(["t1 x=9, y=2"])
    assert (lab.errors, lab.script_errors) == ([], [])


def test_undo_and_shift_enter(lab):
    heap = "dflearn.parse('int f(int n) { return n; }').heap('n=1')"
    lab.open([SETUP, "program.ask('dcu', var='y', node=2)", "program.explore()", "program.query()", heap])
    lab.run_all()
    ask, explorer, query, heap = (lab.output(cell).locator(".df-widget") for cell in (1, 2, 3, 4))
    cells, keys = lab.notebook.locator(".jp-Cell"), lab.page.keyboard
    explorer.get_by_role("button", name="Edit").click()
    fields = [
        (1, ask.get_by_label("Your answer")),
        (2, explorer.get_by_label("Program")),
        (2, explorer.get_by_label("New test")),
        (3, query.get_by_label("Query", exact=True)),
        (4, heap.get_by_label("Test")),
    ]
    for cell, field in fields:
        before = field.input_value()
        field.press("End")
        keys.type("7")
        expect(field).not_to_have_value(before)
        keys.press("ControlOrMeta+z")
        expect(field).to_have_value(before)
        keys.press("Shift+Enter")
        expect(cells.nth(cell + 1)).to_have_class(re.compile("jp-mod-active"))
    expect(listed(explorer)).to_have_count(0)

    ask.get_by_label("Your answer").fill("3")
    keys.press("Enter")
    expect(ask.locator(".df-practice-verdict")).to_have_text("✓ Right: 100%")
    ask.get_by_role("button", name="Try again").press("Shift+Enter")
    expect(cells.nth(2)).to_have_class(re.compile("jp-mod-active"))
    ask.get_by_label("Your answer").press("Shift+Enter")
    expect(cells.nth(2)).to_have_class(re.compile("jp-mod-active"))
    heap.get_by_label("Test").fill("n=42")
    keys.press("Enter")
    lab.save_by_key(heap.get_by_label("Test"), lambda cells: "Test:" in still(cells[4]))
    lab.restart_and_reopen()
    lab.run_all()
    expect(ask.locator(".df-practice-verdict")).to_have_text("✓ Right: 100%")
    expect(heap.get_by_label("Test")).to_have_value("n=42")
    assert (lab.errors, lab.script_errors) == ([], [])


def test_two_widgets_of_a_cell_keep_their_own_work_when_it_is_moved_and_the_page_reloads(notebook7):
    notebook7.open([SETUP, "display(program.explore(), program.explore())", "pass"])
    notebook7.run_all()
    first, second = (notebook7.notebook.locator(".df-widget").nth(index) for index in (0, 1))
    add_test(second, "x=2, y=2")
    notebook7.command("notebook:move-cell-down")
    add_test(first, "x=1, y=1")
    notebook7.save_by_key(first.get_by_label("New test"), lambda cells: "x=1, y=1" in still(cells[2]))
    notebook7.page.reload()
    add_test(second, "x=3, y=3")
    notebook7.save_by_key(second.get_by_label("New test"), lambda cells: "x=3, y=3" in json.dumps(cells[2].outputs))
    notebook7.restart_and_reopen()
    notebook7.run_all()
    expect(listed(first)).to_have_text(["t1 x=1, y=1"])
    expect(listed(second)).to_have_text(["t1 x=2, y=2", "t2 x=3, y=3"])
