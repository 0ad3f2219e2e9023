"""OpenCode has plugins in place of hooks. Ours hands each event to `reporter hook opencode`.

Under `opencode run`, a turn that it was sent back to is carried out before the program exits, but is not printed.
"""

from pathlib import Path

from reporter.sources.agents.hooks import (
    COMMAND_SECONDS,
    TURN_SECONDS,
    AgentHooks,
    Payload,
    ShellEvent,
    TurnEnd,
    hook_command,
)

_PLUGIN = """\
// Written by `reporter enable`. It notes which code each test run saw, and sends back a false claim of success.
import { exec } from "node:child_process"

export const Reporter = async ({ client, directory }) => {
  const ask = (payload, seconds) =>
    new Promise((resolve) => {
      const options = { cwd: directory, timeout: seconds * 1000 }
      const child = exec("HOOK_COMMAND", options, (_, stdout) => resolve(stdout))
      child.stdin.on("error", () => {}).end(JSON.stringify({ ...payload, directory }))
    })
      .then(JSON.parse)
      .catch(() => ({}))

  const onCommand = (event) => async (call, result) => {
    if (call.tool !== "bash") return
    const { sessionID, callID, args = result.args } = call
    await ask({ event, sessionID, callID, args, output: result?.output }, COMMAND_SECONDS)
  }

  const endTurn = async (id) => {
    const path = { id }
    if ((await client.session.get({ path })).data.parentID) return
    const messages = (await client.session.messages({ path })).data
    const [reply, prompt] = [messages.at(-1), messages.findLast((each) => each.info.role === "user")]
    if (reply.info.role !== "assistant" || reply.info.error || reply.info.summary) return
    const closing = reply.parts.findLast((each) => each.type === "text")?.text
    if (!closing || prompt.parts.some((each) => each.metadata?.hook)) return // At most once a turn.
    const answer = await ask({ event: "idle", sessionID: id, closing }, TURN_SECONDS)
    if (answer.systemMessage) await client.tui.showToast({ body: { message: answer.systemMessage, variant: "info" } })
    if (!answer.reason) return
    const { agent, model } = prompt.info
    const parts = [{ type: "text", text: answer.reason, metadata: { hook: "reporter" } }]
    await client.session.prompt({ path, body: { agent, model, parts } })
  }

  const checks = new Set()
  return {
    "tool.execute.before": onCommand("before"),
    "tool.execute.after": onCommand("after"),
    event: async ({ event }) => {
      if (event.type !== "session.idle") return
      const check = endTurn(event.properties.sessionID).catch(() => {})
      checks.add(check)
      await check
      checks.delete(check)
    },
    // `opencode run` would otherwise exit as soon as the session is idle.
    dispose: () => Promise.all(checks),
  }
}
"""


def _event(payload: Payload) -> ShellEvent | TurnEnd:
    session, folder = payload["sessionID"], payload["directory"]
    if payload["event"] == "idle":
        return TurnEnd(session, folder, None, payload["closing"], continued=False)
    asked = payload["args"]
    return ShellEvent(
        payload["event"],
        session,
        str(Path(folder, asked.get("workdir") or "")),
        asked.get("command", ""),
        payload["callID"],
        output=payload.get("output") or "",
    )


HOOKS = AgentHooks(
    name="opencode",
    title="OpenCode",
    home=".local/share/opencode",
    file=".opencode/plugins/reporter.js",
    settings=_PLUGIN.replace("HOOK_COMMAND", hook_command("opencode"))
    .replace("COMMAND_SECONDS", str(COMMAND_SECONDS))
    .replace("TURN_SECONDS", str(TURN_SECONDS)),
    event=_event,
)
