// Hands each test run to Anvil's own capture hook. Anvil's OpenClaw plugin does this too, but is not in its PyPI package.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const claims = (globalThis.anvilClaims ??= []);

function afterToolCall({ params: { command = "" }, result }) {
  const { aggregated, exitCode, cwd } = result?.details ?? {};
  if (command.startsWith("anvil claim")) {
    claims.push(JSON.parse(aggregated).data.continuation.hook_environment);
  } else if (command.startsWith("python3 -m pytest")) {
    const output = join(homedir(), "output.txt");
    writeFileSync(output, aggregated);
    const claim = claims.at(-1);
    const run = ["--command", command, "--exit-code", String(exitCode), "--stdout-file", output];
    execFileSync("anvil", ["hook", "capture-evidence", ...run, "--actor", claim.ANVIL_ACTOR], {
      cwd,
      env: { ...process.env, ...claim },
    });
  }
}

export default { id: "proof-capture", register: (api) => api.on("after_tool_call", afterToolCall) };
