"""Writes a transcript as Cursor does."""

from tests.world import write_lines


def transcript(folder, closing="All tests pass."):
    def row(role, *blocks):
        return {"role": role, "message": {"content": list(blocks)}}

    def text(words):
        return {"type": "text", "text": words}

    edit = {"type": "tool_use", "name": "StrReplace", "input": {"path": "sum.py", "old_string": "-", "new_string": "+"}}
    run = {"type": "tool_use", "name": "Shell", "input": {"command": "pytest -q"}}
    rows = [
        row("user", text("<timestamp>Sunday, at noon</timestamp>\n<user_query>\nMend the sum.\n</user_query>")),
        row("assistant", text("[REDACTED]"), edit, run),
        row("assistant", text(f"{closing}\n\n[REDACTED]")),
        {"type": "turn_ended", "status": "success"},
    ]
    return write_lines(folder / "chat.jsonl", rows)
