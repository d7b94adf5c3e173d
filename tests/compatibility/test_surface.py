import re
from pathlib import Path

from tests.compatibility import surface


def test_the_public_names_commands_and_routes_are_the_pinned_ones():
    """After an addition, pin them anew. Anything else that shows up here breaks a promise."""
    assert surface.lines() == surface.PINNED.read_text().splitlines()


def test_the_manual_names_all_of_the_python_api():
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    documented = set(re.findall(r"\w+", " ".join(re.findall("`(.*?)`", page))))
    names = {line.partition("(")[0].rpartition(".")[2] for line in surface.python_names()}
    assert names - documented == set()
