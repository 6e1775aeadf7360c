<script setup lang="ts">
import { Menu } from "@lucide/vue"
import { api, data } from "@/api/client"
import { language, LANGUAGES, t } from "@/i18n"
import IconButton from "@/ui/IconButton.vue"
import { openMenu } from "@/ui/menu"
import { pageItems } from "@/ui/pages"
import { theme } from "@/ui/theme"
import { account } from "./account"

function open(event: MouseEvent) {
  openMenu(event, [
    ...(account.value?.username ? pageItems() : []),
    null,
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
    account.value?.is_owner && { label: t("account.admin"), run: () => window.open("/admin/") },
    !!account.value?.username && {
      label: t("account.signOut"),
      run: async () => (account.value = await data(api.POST("/api/account/logout"))),
    },
  ])
}
</script>

<template>
  <IconButton :icon="Menu" :label="t('account.menu')" aria-haspopup="menu" @click="open" />
</template>
