import doctest

from scripts.draw_rules import PICTURES, STRIPS, draw_strip


def test_the_pictures_of_the_rules_are_what_the_engine_draws():
    for name, panels in STRIPS.items():
        assert (PICTURES / f"{name}.svg").read_text() == draw_strip(panels)


def test_the_example_in_the_rules_runs():
    results = doctest.testfile(str(PICTURES.parent / "rules.md"), module_relative=False)
    assert results.attempted
    assert not results.failed
