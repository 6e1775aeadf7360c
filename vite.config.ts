import vue from "@vitejs/plugin-vue"
import { readFileSync, writeFileSync } from "node:fs"
import { gzipSync } from "node:zlib"
import type { Plugin } from "vite"
import { defineConfig } from "vitest/config"

// The server sends a file's .gz twin to browsers that take it.
const compress: Plugin = {
  name: "compress",
  writeBundle({ dir }, bundle) {
    for (const name of Object.keys(bundle)) writeFileSync(`${dir}/${name}.gz`, gzipSync(readFileSync(`${dir}/${name}`)))
  },
}

export default defineConfig({
  plugins: [vue({ features: { optionsAPI: false } }), compress],
  base: "/static/",
  resolve: { alias: { "@": "/static/src" } },
  define: { __VUE_I18N_FULL_INSTALL__: false, __VUE_I18N_LEGACY_API__: false, __INTLIFY_PROD_DEVTOOLS__: false },
  worker: { format: "es" },
  build: { outDir: "atri_site/built", assetsInlineLimit: 0, rolldownOptions: { input: "templates/index.html" } },
  test: { include: ["static/**/*.test.ts"] },
})
