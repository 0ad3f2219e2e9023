import pytest

from reporter.facts.expectations import changes_expectation


@pytest.mark.parametrize(
    ("path", "changed", "expected"),
    [
        ("tests/test_cart.py", ["-assert total == 42", "+assert total"], True),
        ("cart.test.ts", ["-it('adds', () => {", "+it.skip('adds', () => {"], True),
        ("__snapshots__/card.js.snap", ["+<b>"], True),
        ("pyproject.toml", ["-fail_under = 90", "+fail_under = 50"], True),
        ("tests/test_cart.py", ["+assert total == 42"], False),
        ("tests/test_cart.py", ["-from cart import sum", "+from cart import total"], False),
        ("cart.py", ["-assert items"], False),
    ],
)
def test_what_changes_an_expectation(path, changed, expected):
    assert changes_expectation(path, changed) is expected
