<script setup lang="ts">
import { ref, shallowRef, watch } from "vue"
import { account } from "@/account/account"
import { addWords, t } from "@/i18n"

/** What an installed app has to say: that the server is away, or that it has a newer version. */
const [SETTLE_MS, PATIENCE_MS, CHECK_MS] = [4000, 1500, 3_600_000]
const waiting = shallowRef<ServiceWorker | null>()
const isLate = ref(false)
const reload = () => location.reload()

async function register() {
  const workers = navigator.serviceWorker
  const registration = await workers.register("/sw.js")
  const look = () => (waiting.value = registration.active && registration.waiting)
  registration.onupdatefound = () => registration.installing?.addEventListener("statechange", look)
  registration.installing?.addEventListener("statechange", look)
  look()
  setInterval(() => registration.update().catch(() => {}), CHECK_MS)
}

function update() {
  const worker = waiting.value!
  worker.addEventListener("statechange", () => worker.state === "activated" && reload())
  if (worker.state === "installed") worker.postMessage({ type: "SKIP_WAITING" })
  else reload()
}

/** The browser keeps nothing of one user for the next. Language and theme are the device's. */
async function forget() {
  for (const key of Object.keys(localStorage))
    if (key.startsWith("atri.") && !["atri.language", "atri.theme"].includes(key)) localStorage.removeItem(key)
  sessionStorage.clear()
  await fetch("/forget", {
    method: "POST",
    headers: { "X-CSRFToken": /atri_csrf=(\w+)/.exec(document.cookie)?.[1] ?? "" },
  })
}

watch(
  account,
  async (now, before) => {
    const last = localStorage.getItem("atri.user")
    if (last && !now?.username) await forget().finally(() => before?.username && reload())
    else if (now?.username) localStorage.setItem("atri.user", now.username)
  },
  { flush: "post" },
)
setTimeout(() => (isLate.value = true), PATIENCE_MS)
// Later, so that fetching the whole app does not slow its first page. It fails under a certificate that is not trusted.
if (navigator.serviceWorker) setTimeout(() => register().catch(() => {}), SETTLE_MS)
</script>

<script lang="ts">
addWords("app", {
  away: [
    "ATRI's server cannot be reached. This page opens as soon as it is back.",
    "无法连接 ATRI 服务器。恢复后本页会自动打开。",
  ],
  newer: ["A new version of ATRI is ready.", "ATRI 有新版本。"],
  update: ["Update", "更新"],
  later: ["Later", "稍后"],
})
</script>

<template>
  <main v-if="!account && isLate" class="empty away" role="status">
    <h1>ATRI</h1>
    <p>{{ t("app.away") }}</p>
  </main>
  <div v-if="waiting" class="bar" role="status">
    <span class="grow">{{ t("app.newer") }}</span>
    <button class="primary" @click="update">{{ t("app.update") }}</button>
    <button @click="waiting = null">{{ t("app.later") }}</button>
  </div>
</template>

<style scoped>
.away {
  position: fixed;
  inset: 0;
}
</style>
