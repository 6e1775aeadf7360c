<script setup lang="ts">
import { QrCode } from "@lucide/vue"
import { ref } from "vue"
import { api, data, type Schemas } from "@/api/client"
import { t } from "@/i18n"
import PairDialog from "./PairDialog.vue"
import "./words"

const emit = defineEmits<{ done: [] }>()
const pairing = ref<Schemas["PairingCode"]>()
const pair = async () => (pairing.value = await data(api.POST("/api/account/pairings")))
</script>

<template>
  <button class="primary" @click="pair"><QrCode :size="15" />{{ t("logins.pair") }}</button>
  <PairDialog v-if="pairing" :pairing="pairing" @close="((pairing = undefined), emit('done'))" />
</template>
