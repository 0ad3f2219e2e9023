"""OpenAI's Chat Completions."""

import json

from tests.live.script import Say


def serves(path):
    return path.endswith("/chat/completions")


def events(reply, request):
    step = reply.step
    if isinstance(step, Say):
        delta, ending = {"content": step.text}, "stop"
    else:
        function = {"name": step.tool, "arguments": json.dumps(step.arguments)}
        call = {"index": 0, "id": f"call_{reply.id}", "type": "function", "function": function}
        delta, ending = {"tool_calls": [call]}, "tool_calls"
    chunk = {"id": f"reply-{reply.id}", "object": "chat.completion.chunk", "created": 0, "model": request["model"]}
    usage = {"prompt_tokens": reply.input_tokens, "completion_tokens": reply.output_tokens}
    yield chunk | {"choices": [{"index": 0, "delta": {"role": "assistant"} | delta, "finish_reason": None}]}
    yield chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": ending}]}
    yield chunk | {"choices": [], "usage": usage | {"total_tokens": sum(usage.values())}}
    yield "[DONE]"
