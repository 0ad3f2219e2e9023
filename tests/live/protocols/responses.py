"""OpenAI's Responses."""

import json

from tests.live.script import Say


def serves(path):
    return path.endswith("/responses")


def events(reply, request):
    response = {"id": f"resp_{reply.id}", "model": request["model"]}
    usage = {"input_tokens": reply.input_tokens, "output_tokens": reply.output_tokens}
    usage["total_tokens"] = sum(usage.values())
    yield {"type": "response.created", "response": response}
    yield {"type": "response.output_item.done", "output_index": 0, "item": _item(reply.step, reply.id)}
    yield {"type": "response.completed", "response": response | {"status": "completed", "usage": usage}}


def _item(step, name):
    if isinstance(step, Say):
        content = [{"type": "output_text", "text": step.text}]
        return {"type": "message", "id": f"msg_{name}", "role": "assistant", "content": content}
    call = {"call_id": f"call_{name}", "name": step.tool}
    if isinstance(step.arguments, str):
        return call | {"type": "custom_tool_call", "input": step.arguments}
    return call | {"type": "function_call", "arguments": json.dumps(step.arguments)}
