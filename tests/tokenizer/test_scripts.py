import numpy as np
import pytest
import regex

from tokcore.util.unicode import CODE_POINTS, SCRIPTS, characters, script_named, scripts_of


@pytest.mark.parametrize(
    ("name", "script"),
    [
        *[("Han", "CJK"), ("cjk", "CJK"), ("Hani", "CJK"), ("Latn", "LATIN"), ("Zyyy", "COMMON")],
        *[("old_italic", "OLDITALIC"), ("Elvish", None), ("Latn}|.{", None), ("", None)],
    ],
)
def test_a_script_is_found_by_any_of_its_names(name, script):
    assert script_named(name) == script


def test_the_list_has_every_script_that_regex_knows():
    """Fails when a new version of Unicode adds a script: add it to `script_names`."""
    known = regex.sub(r"\p{Script=Unknown}+", "", characters(np.arange(CODE_POINTS)))
    assert SCRIPTS.index("UNKNOWN") not in scripts_of(np.array(list(map(ord, known))))
