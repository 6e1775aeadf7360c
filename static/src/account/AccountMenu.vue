<script setup lang="ts">
import { Settings } from "@lucide/vue"
import { defineAsyncComponent, ref } from "vue"
import { api, data } from "@/api/client"
import { language, LANGUAGES, t } from "@/i18n"
import IconButton from "@/ui/IconButton.vue"
import { openMenu } from "@/ui/menu"
import { theme } from "@/ui/theme"
import { account } from "./account"

const TokenDialog = defineAsyncComponent(() => import("./TokenDialog.vue"))
const showsTokens = ref(false)

function open(event: MouseEvent) {
  openMenu(event, [
    ...Object.entries(LANGUAGES).map(([code, label]) => ({
      label,
      checked: language.value === code,
      run: () => (language.value = code),
    })),
    null,
    ...["dark", "light"].map((name) => ({
      label: t(`theme.${name}`),
      checked: theme.value === name,
      run: () => (theme.value = name),
    })),
    null,
    !!account.value?.username && { label: t("tokens.title"), run: () => (showsTokens.value = true) },
    account.value?.is_owner && { label: t("account.admin"), run: () => window.open("/admin/") },
    !!account.value?.username && {
      label: t("account.signOut"),
      run: async () => (account.value = await data(api.POST("/api/account/logout"))),
    },
  ])
}
</script>

<template>
  <div>
    <IconButton :icon="Settings" :label="t('account.settings')" aria-haspopup="menu" @click="open" />
    <TokenDialog v-if="showsTokens" @close="showsTokens = false" />
  </div>
</template>
