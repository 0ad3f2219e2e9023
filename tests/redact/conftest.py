import pytest

from reporter.model.redaction import RedactOptions
from reporter.redact.leaks import find_leaks
from reporter.redact.redactor import Redactor


@pytest.fixture(scope="session")
def gate():
    """Masks one text, after learning from others. Whatever comes out must pass the gate again unchanged."""

    def mask(text, *seen, **options):
        redactor = Redactor(RedactOptions(**options))
        for other in seen:
            redactor.learn(other)
        masked = redactor.redact([text])
        assert Redactor(RedactOptions(**options)).redact(list(masked)) == masked
        assert find_leaks(masked) == []
        return masked[0]

    return mask
