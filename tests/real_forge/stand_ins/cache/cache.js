const fs = require("node:fs");

const folder = process.env.INPUT_PATH;
const kept = `${process.env.STAND_IN_CACHE}/${process.env.INPUT_KEY}`;
for (const [from, to] of [[kept, folder], [folder, kept]]) {
  if (fs.existsSync(from) && !fs.existsSync(to)) fs.cpSync(from, to, { recursive: true });
}
