"""How an author's prose names a value, an excerpt or an assertion."""

import re

NAME = re.compile(r"\{\{([^{}\n]{1,200})\}\}")
