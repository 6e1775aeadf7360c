<script setup lang="ts">
import type { Schemas } from "@/api/client"
import { t } from "@/i18n"
import ModalDialog from "@/ui/ModalDialog.vue"

const { pairing } = defineProps<{ pairing: Schemas["PairingCode"] }>()
const address = new URL("/authority.crt", pairing.link).href
</script>

<template>
  <ModalDialog :title="t('logins.pair')">
    <p>{{ t("logins.scan", { minutes: pairing.minutes }) }}</p>
    <img :src="pairing.image" :alt="t('logins.code')" width="260" height="260" />
    <details v-if="pairing.authority">
      <summary>{{ t("logins.trust") }}</summary>
      <div class="stack words">
        <p>{{ t("logins.download", { address }) }}</p>
        <p>{{ t("logins.iphone") }}</p>
        <p>{{ t("logins.android") }}</p>
        <p>{{ t("logins.fingerprint") }}</p>
        <p class="code">{{ pairing.authority }}</p>
      </div>
    </details>
  </ModalDialog>
</template>

<style scoped>
img {
  margin: auto;
  border-radius: 8px;
}
summary {
  margin-bottom: 8px;
}
</style>
