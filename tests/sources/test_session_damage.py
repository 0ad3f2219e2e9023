"""Whatever is done to one value of a session, its reader raises nothing and reads the steps after it."""

import copy
import random

import pytest

from tests.agents import Claude, Codex, read, run_events
from tests.world import Agent, write_lines

ODD = [None, True, -1, 1.5, float("nan"), 10**30, "", "\ud800", [], [[]], {}, {"type": None}]


def places(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(inner, dict | list):
            yield from places(inner)


def claude():
    session = Claude().hears("Go.").runs("ls", "a", stdout="a").uses("Edit", {"file_path": "a"})
    return session.says("Hm.", message={"usage": {"input_tokens": 1, "output_tokens": 2}}).says("Done.").rows


def codex():
    return Codex().row("turn_context", model="m", cwd="/w").hears("Go.").runs("ls").used(50).says("Done.").rows


def openclaw():
    usage = {"input": 1, "output": 2, "totalTokens": 3, "cost": {"total": 0.1}}
    return Agent().runs("ls").edits("a").replies(usage=usage).says("Done.").rows


def export():
    events = run_events()
    copies = [{"source": "transcript", "type": "x", "data": {"message": row["message"]}} for row in openclaw()[1:]]
    return events + [events[0] | each for each in copies]


@pytest.mark.parametrize("build", [claude, codex, openclaw, export])
def test_one_odd_value_loses_no_later_step(tmp_path, build):
    chance, whole = random.Random(5), build()
    for _ in range(200):
        rows = copy.deepcopy(whole)
        holder, key = chance.choice(list(places(rows[:-1])))
        holder[key] = chance.choice(ODD)
        records = read(write_lines(tmp_path / "session.jsonl", rows))
        closing = [each for each in records.statements if each.text == "Done."]
        assert closing, (holder, key)
        assert closing[0].session in {each.id for each in records.sessions}, (holder, key)
