"""Reads YAML's scalars as they were typed."""

from ruamel.yaml.constructor import RoundTripConstructor, SafeConstructor
from ruamel.yaml.nodes import ScalarNode

from reporter.storage.yaml_text import Spelling


class SpellingConstructor(RoundTripConstructor):
    def construct_spelling(self, node: ScalarNode) -> Spelling:
        spelling = Spelling(node.value)
        spelling.value = SafeConstructor.yaml_constructors[node.tag](self, node)
        return spelling


for _type in ("null", "bool", "int", "float"):
    SpellingConstructor.add_constructor(f"tag:yaml.org,2002:{_type}", SpellingConstructor.construct_spelling)
SpellingConstructor.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)  # JSON has no dates.
