"""Anthropic's Messages."""

import json

from tests.live.script import Say


def serves(path):
    return path.endswith("/v1/messages")


def events(reply, request):
    step = reply.step
    if isinstance(step, Say):
        block, delta, ending = {"type": "text", "text": ""}, {"type": "text_delta", "text": step.text}, "end_turn"
    else:
        block = {"type": "tool_use", "id": f"toolu_{reply.id}", "name": step.tool, "input": {}}
        delta, ending = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}, "tool_use"
    message = {"id": f"msg_{reply.id}", "type": "message", "role": "assistant", "model": request["model"]}
    usage = {"input_tokens": reply.input_tokens, "output_tokens": reply.output_tokens}
    yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None, "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": ending, "stop_sequence": None}, "usage": usage}
    yield {"type": "message_stop"}
