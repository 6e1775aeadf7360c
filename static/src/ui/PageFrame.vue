<script setup lang="ts">
import { ChevronDown } from "@lucide/vue"
import { watchEffect } from "vue"
import AccountMenu from "@/account/AccountMenu.vue"
import { t } from "@/i18n"
import { parts } from "@/route"
import logo from "./logo.svg"
import { openMenu } from "./menu"
import PageLink from "./PageLink.vue"
import { pageItems, pageLinks } from "./pages"

watchEffect(() => (document.title = `${t(`page.${parts.value[0]}`)} · ATRI`))
</script>

<template>
  <div class="column frame">
    <header class="bar">
      <PageLink to="/"><img :src="logo" alt="ATRI" width="26" height="26" /></PageLink>
      <nav class="row grow" :aria-label="t('page.pages')">
        <PageLink v-for="{ name, to } in pageLinks" :key="name" :to="to" class="tab" :current="parts[0] === name">
          {{ t(`page.${name}`) }}
        </PageLink>
      </nav>
      <button class="filled current" aria-haspopup="menu" @click="openMenu($event, pageItems())">
        {{ t(`page.${parts[0]}`) }}<ChevronDown :size="16" aria-hidden="true" />
      </button>
      <AccountMenu />
    </header>
    <div class="body grow"><slot /></div>
  </div>
</template>

<style scoped>
.frame {
  height: 100%;
}
header {
  flex-wrap: nowrap;
  gap: 8px;
  min-height: 45px;
}
img {
  display: block;
}
nav {
  gap: 0;
  overflow-x: auto;
  scrollbar-width: none;
}
.body {
  display: flex;
}
.current {
  display: none;
  height: 36px;
  margin-right: auto;
  font-weight: 600;
}
@media (max-width: 760px) {
  nav {
    display: none;
  }
  .current {
    display: inline-flex;
  }
}
</style>
