// Builds the bundles that Go embeds. With --check it writes nothing, and fails if a committed one is stale.
import { existsSync, readFileSync } from "node:fs";
import { relative } from "node:path";
import { build } from "esbuild";

const check = process.argv.includes("--check");
const pageScripts = "browser/internal/script";

/** @type {import("esbuild").BuildOptions[]} */
const bundles = [
  {
    entryPoints: [
      ...["agent", "elements", "overlay", "snapshot", "storage"].map((name) => `${pageScripts}/src/${name}.ts`),
      { in: `${pageScripts}/src/elements/words.ts`, out: "words" }, // by itself only for its tests
      { in: "node_modules/dom-accessibility-api/LICENSE.md", out: "licenses/dom-accessibility-api" },
    ],
    outdir: `${pageScripts}/dist`,
    format: "iife",
    globalName: "script",
    target: "chrome120",
    loader: { ".css": "text", ".md": "copy" },
  },
  {
    entryPoints: [
      ...["app.tsx", "app.css", "index.html", "icon.svg"].map((name) => `web/ui/src/${name}`),
      { in: "node_modules/preact/LICENSE", out: "licenses/preact" },
      { in: "node_modules/@fontsource-variable/inter/LICENSE", out: "licenses/inter" },
    ],
    assetNames: "[name]",
    outdir: "web/ui/dist",
    format: "iife", // a page from disk cannot load a module
    loader: { ".html": "copy", ".svg": "copy", ".woff2": "file", "": "copy" },
    target: ["chrome123", "firefox128", "safari17.5"],
  },
];

for (const options of bundles) {
  const { outputFiles = [] } = await build({
    ...options,
    bundle: true,
    minify: true,
    legalComments: "eof",
    write: !check,
    logLevel: "warning",
  });
  for (const { path, text } of outputFiles) {
    if (existsSync(path) && readFileSync(path, "utf8") === text) continue;
    console.error(`${relative(".", path)} is not built from the current source: run "make bundles" and commit it.`);
    process.exitCode = 1;
  }
}
