"""Google's generateContent, as a stream."""

from tests.live.script import Say


def serves(path):
    return path.endswith(":streamGenerateContent")


def events(reply, request):
    step = reply.step
    part = (
        {"text": step.text} if isinstance(step, Say) else {"functionCall": {"name": step.tool, "args": step.arguments}}
    )
    usage = {"promptTokenCount": reply.input_tokens, "candidatesTokenCount": reply.output_tokens}
    yield {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": usage | {"totalTokenCount": sum(usage.values())},
    }
