"""Words an error of a hook so that it may be stored: its own message may quote the payload or the session."""

import json
from pathlib import Path
from traceback import extract_tb

from reporter.model.errors import ReporterError
from reporter.redact.redactor import redact_message


def harmless(error: Exception) -> str:
    match error:
        case ReporterError():
            return redact_message(str(error))
        case json.JSONDecodeError() | UnicodeDecodeError():
            return "It was given something that is not JSON."
        case OSError(strerror=str(cause)):
            return redact_message(f"{error.filename or 'A file'}: {cause}.")
    place = extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {Path(place.filename).name}, line {place.lineno}."
