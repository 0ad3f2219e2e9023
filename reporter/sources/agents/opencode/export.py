"""Reads what `opencode export` prints: one session, without its sub-agents."""

from collections.abc import Iterator

from reporter.sources.agents.opencode.conversation import OpenCodeConversation
from reporter.sources.agents.sessions import SessionInfo, SessionReader
from reporter.sources.source import Source


def _recognises(source: Source) -> bool:
    match source.mapping:
        case {"info": {"id": str(), "time": {"created": _}}, "messages": list()}:
            return True
    return False


def _holds(source: Source) -> Iterator[SessionInfo]:
    info = source.mapping["info"]
    yield SessionInfo(info["id"], parent=info.get("parentID"))


def _read(source: Source) -> None:
    conversation = OpenCodeConversation(source, source.ref(pointer="/info"), source.mapping["info"])
    for index, message in enumerate(source.mapping["messages"]):
        with source.reading(ref := source.ref(pointer=f"/messages/{index}")):
            conversation.message(ref, message["info"])
            for number, part in enumerate(message["parts"]):
                with source.reading(ref := source.ref(pointer=f"/messages/{index}/parts/{number}")):
                    conversation.part(ref, part)
    conversation.close()
    if conversation.delegated:
        source.limit("An OpenCode export leaves out its sub-agents. Their steps count only if they are exported too.")


READER = SessionReader("OpenCode export", _recognises, _read, holds=_holds)
