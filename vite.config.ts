import vue from "@vitejs/plugin-vue"
import { readFileSync, writeFileSync } from "node:fs"
import { gzipSync } from "node:zlib"
import type { Plugin } from "vite"
import { VitePWA } from "vite-plugin-pwa"
import { defineConfig } from "vitest/config"

// The server sends a file's .gz twin to browsers that take it.
const compress: Plugin = {
  name: "compress",
  writeBundle({ dir }, bundle) {
    for (const name of Object.keys(bundle)) writeFileSync(`${dir}/${name}.gz`, gzipSync(readFileSync(`${dir}/${name}`)))
  },
}

// The service worker keeps the app's own files and its empty page, and nothing of any user's.
const offline = VitePWA({
  manifest: false, // atri_site/pwa.py serves it, and the worker
  injectRegister: false,
  workbox: {
    globPatterns: ["assets/*.{js,css,svg}"],
    modifyURLPrefix: { "": "/static/" },
    additionalManifestEntries: [{ url: "/projects/shell", revision: `${Date.now()}` }],
    inlineWorkboxRuntime: true,
    directoryIndex: null,
    navigateFallback: null,
    runtimeCaching: [
      {
        urlPattern: ({ request, url }) => request.mode === "navigate" && !/^\/(api|admin)\//.test(url.pathname),
        handler: "NetworkOnly",
        options: { precacheFallback: { fallbackURL: "/projects/shell" } },
      },
    ],
  },
})

// Left alone, the chat and the player come as some thirty small files, which take longer to ask for than to read.
const groups = [
  { name: "first", tags: ["$initial" as const] },
  { name: "common", test: /static\/src\/(ui|api)\/|@lucide/, minShareCount: 2 },
  { name: "player", test: /MiniPlayer/ },
  { name: "chat", test: /static\/src\/chat\//, minShareCount: 2 },
]

export default defineConfig({
  plugins: [vue({ features: { optionsAPI: false } }), compress, offline],
  base: "/static/",
  resolve: { alias: { "@": "/static/src" } },
  define: { __VUE_I18N_FULL_INSTALL__: false, __VUE_I18N_LEGACY_API__: false, __INTLIFY_PROD_DEVTOOLS__: false },
  worker: { format: "es" },
  build: {
    outDir: "atri_site/built",
    assetsInlineLimit: 0,
    rolldownOptions: { input: "templates/index.html", output: { codeSplitting: { groups } } },
  },
  test: { include: ["static/**/*.test.ts"] },
})
