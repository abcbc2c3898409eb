// Copies Preact and htm from node_modules into web/, each under its licence. Run it with `npm run vendor` after an upgrade.
// With --check it writes nothing, and fails if a copy differs from the locked package.
import { readFileSync, writeFileSync } from "node:fs";

const copies = [
  ["vendor-preact.js", "preact", "dist/preact.mjs"],
  ["vendor-hooks.js", "preact", "hooks/dist/hooks.mjs"],
  ["vendor-htm.js", "htm", "dist/htm.mjs"],
];

for (const [name, from, source] of copies) {
  const read = (/** @type {string} */ file) => readFileSync(`node_modules/${from}/${file}`, "utf8");
  // A bare "preact" would need an import map, which is an inline script, which the content security policy forbids.
  const code = read(source).replace('from"preact"', 'from"./vendor-preact.js"').replace(/\/\/# sourceMappingURL=.*/, "");
  const copy = `/*! ${from} ${JSON.parse(read("package.json")).version}\n\n${read("LICENSE")}*/\n${code.trim()}\n`;

  if (!process.argv.includes("--check")) writeFileSync(`web/${name}`, copy);
  else if (readFileSync(`web/${name}`, "utf8") !== copy) throw new Error(`web/${name} is stale: run npm run vendor`);
}
