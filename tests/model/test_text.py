import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from arena.model.text import NAME, duration, fit_name, one_line


@given(st.text())
def test_any_text_can_be_made_a_name(text):
    assert NAME.fullmatch(fit_name(text))


def test_a_fitted_name_stays_recognisable():
    assert fit_name("_Mon Chêne (2)") == "mon-chene-2"


@given(st.text(st.characters(max_codepoint=0xA0) | st.characters(categories=["Cs"])))
def test_one_line_holds_nothing_that_a_terminal_obeys(text):
    line = one_line(text, 20)
    assert len(line) <= 20
    assert not {"Cc", "Cs"} & set(map(unicodedata.category, line))


def test_a_duration_has_a_unit_that_suits_it():
    expected = ["1 second", "119 seconds", "2 minutes", "3 hours"]
    assert [duration(seconds) for seconds in (0.1, 119, 120, 10_000)] == expected
