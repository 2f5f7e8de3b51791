// Bundles each page under src into dist, with an HTML file that loads it.
import { readdirSync, writeFileSync } from "node:fs";
import { parse } from "node:path";
import { build } from "esbuild";

const pages = readdirSync("src").filter((name) => /\.page\.jsx?$/.test(name));
const nameOf = (file) => parse(file).name.replace(/\.page$/, "");

await build({
  entryPoints: pages.map((file) => ({ in: `src/${file}`, out: nameOf(file) })),
  outdir: "dist",
  bundle: true,
  tsconfigRaw: {}, // the project's own would make the JSX Preact's
  minify: true,
  jsx: "automatic",
  loader: { ".html": "text" },
  alias: { vue: "vue/dist/vue.esm-bundler.js" }, // the build that compiles templates
  define: {
    "process.env.NODE_ENV": '"production"',
    __VUE_OPTIONS_API__: "true",
    __VUE_PROD_DEVTOOLS__: "false",
    __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: "false",
  },
  logLevel: "error",
});

for (const name of pages.map(nameOf)) {
  const html = `<!doctype html><meta charset="utf-8"><title>${name}</title><link rel="stylesheet" href="${name}.css">
<div id="app"></div><footer id="state"></footer><script src="${name}.js"></script>`;
  writeFileSync(`dist/${name}.html`, html);
}
