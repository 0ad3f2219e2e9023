"""Makes the payloads that Cursor's documentation gives for its hooks."""

import json

from tests.world import PROJECT, write_lines


class Payloads:
    def __init__(self, root=PROJECT, session="7c1e5a90-chat"):
        self.root, self.rows = str(root), []
        self.common = {"conversation_id": session, "model": "composer", "cursor_version": "3.9.0"}
        self.common |= {"workspace_roots": [self.root], "user_email": "ada@example.org", "transcript_path": None}

    def fires(self, event, **fields):
        self.rows.append(self.common | {"hook_event_name": event, "generation_id": f"g{len(self.rows)}"} | fields)
        return self

    def hears(self, prompt):
        return self.fires("beforeSubmitPrompt", prompt=prompt, attachments=[])

    def says(self, text):
        return self.fires("afterAgentResponse", text=text)

    def edits(self, path, old="total = 0", new="total = 1"):
        edits = [{"old_string": old, "new_string": new}]
        return self.fires("afterFileEdit", file_path=f"{self.root}/{path}", edits=edits)

    def uses(self, tool, arguments, text=""):
        reply = json.dumps({"content": [{"type": "text", "text": text}], "isError": False})
        return self.fires("postToolUse", tool_name=tool, tool_input=arguments, tool_output=reply)

    def runs(self, command, output="", code=0, output_last=False):
        call = {
            "tool_name": "Shell",
            "tool_input": {"command": command},
            "tool_use_id": f"c{len(self.rows)}",
            "cwd": "",
        }
        self.fires("preToolUse", **call)
        if not output_last:
            self.fires("afterShellExecution", command=command, output=output)
        if code:
            failure = {"error_message": f"Command failed with exit code {code}", "failure_type": "error"}
            self.fires("postToolUseFailure", **call, **failure, is_interrupt=False)
        else:
            self.fires("postToolUse", **call, tool_output=json.dumps({"exitCode": 0, "stdout": output}))
        return self.fires("afterShellExecution", command=command, output=output) if output_last else self

    def save(self, folder):
        return write_lines(folder / "recording.jsonl", self.rows)
