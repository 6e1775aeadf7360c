import vue from "@vitejs/plugin-vue"
import { defineConfig } from "vitest/config"

export default defineConfig({
  plugins: [vue({ features: { optionsAPI: false } })],
  base: "/static/",
  resolve: { alias: { "@": "/static/src" } },
  define: { __VUE_I18N_FULL_INSTALL__: false, __VUE_I18N_LEGACY_API__: false, __INTLIFY_PROD_DEVTOOLS__: false },
  worker: { format: "es" },
  build: { outDir: "atri_site/built", assetsInlineLimit: 0, rolldownOptions: { input: "templates/index.html" } },
  test: { include: ["static/**/*.test.ts"] },
})
