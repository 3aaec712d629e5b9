"""Uses an installed dflearn as a class would. `.ci/wheel` runs it in an empty folder, with only the lab extra."""

import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from browser.lab_server import private_environment, running

import dflearn
from dflearn.program.loading import examples, libraries

CHECKOUT = Path(__file__).resolve().parent.parent
PACKAGE = Path(dflearn.__file__).parent
COURSE = Path("dflearn-notebooks")
DEMO = "notebooks/00-demo.ipynb"
ENVIRONMENT = private_environment(Path.cwd() / "home")


def command(*arguments):
    subprocess.run(["dflearn", *arguments], check=True, env=ENVIRONMENT, stdout=subprocess.DEVNULL)


def files(folder):
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path for path in found if not any(part.startswith((".", "__pycache__")) for part in path.parts)}


def the_package_is_whole():
    assert PACKAGE.is_relative_to(sys.prefix), PACKAGE
    assert not (missing := files(CHECKOUT / "dflearn") - files(PACKAGE)), missing


def the_lab_serves_the_course():
    with running(["dflearn", "lab", "--instructor", "--no-browser", "--port=0"], ENVIRONMENT, Path.cwd()) as server:
        address = f"http://localhost:{server['port']}/api/contents/{DEMO}?token={server['token']}"
        assert json.load(build_opener(ProxyHandler({})).open(address))["content"]["cells"]
    for part in ("notebooks", "exercises"):
        assert files(COURSE / part) == files(CHECKOUT / part), part
    on_the_code = {Path("architecture.md"), Path("extending.md"), Path("from-text-to-pairs.md")}
    assert files(COURSE / "docs") == files(CHECKOUT / "docs") - on_the_code


def the_demo_runs_and_becomes_a_site():
    Path("demo").mkdir()
    shutil.copy(COURSE / DEMO, "demo")
    command("site", "site", "--notebooks", "demo")
    assert "data:image/svg+xml" in Path("site/00-demo.slides.html").read_text(encoding="utf-8")


def an_answer_before_the_setup_cell_is_told_what_to_do():
    ran = subprocess.run(["ipython", "-c", "%%answer q1\n{2}"], env=ENVIRONMENT, capture_output=True, text=True)
    assert "Run the setup cell" in ran.stdout, ran


def the_examples_have_pairs():
    for name in [*examples(), *libraries()]:
        assert len(dflearn.example(name).pairs()), name


def homework_is_set_and_graded():
    command("assign", COURSE / "exercises/homework1.toml", "--out", "homework")
    command("grade", "homework", "homework/instructor/homework1.ipynb", "--out", "results")
    (row,) = csv.DictReader(Path("results/grades.csv").read_text(encoding="utf-8-sig").splitlines())
    assert float(row["score"]) == float(row["max_score"]) > 0, row


if __name__ == "__main__":
    the_package_is_whole()
    the_lab_serves_the_course()
    the_demo_runs_and_becomes_a_site()
    an_answer_before_the_setup_cell_is_told_what_to_do()
    the_examples_have_pairs()
    homework_is_set_and_graded()
    print("The installed package works.")
