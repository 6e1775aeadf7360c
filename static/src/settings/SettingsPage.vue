<script setup lang="ts">
import LibrarySettings from "./LibrarySettings.vue"
import ServerSettings from "./ServerSettings.vue"
import WebSettings from "./WebSettings.vue"
import AdapterSettings from "./AdapterSettings.vue"
import VoiceSettings from "./VoiceSettings.vue"
import HostSettings from "./HostSettings.vue"
import MemberSettings from "./MemberSettings.vue"
import AccountSettings from "./AccountSettings.vue"
import { computed, type Component } from "vue"
import { account } from "@/account/account"
import { t } from "@/i18n"
import { parts } from "@/route"
import PageFrame from "@/ui/PageFrame.vue"
import PageLink from "@/ui/PageLink.vue"
import GenerationSettings from "./GenerationSettings.vue"
import ModelSettings from "./ModelSettings.vue"
import PermissionSettings from "./PermissionSettings.vue"
import PersonaSettings from "./PersonaSettings.vue"
import ProviderSettings from "./ProviderSettings.vue"
import ScheduleSettings from "./ScheduleSettings.vue"
import TokenSettings from "./TokenSettings.vue"

const OF_THE_OWNER: Record<string, Component> = {
  providers: ProviderSettings,
  models: ModelSettings,
  web: WebSettings,
  folders: LibrarySettings,
  members: MemberSettings,
}
const OF_EVERYONE: Record<string, Component> = {
  generation: GenerationSettings,
  persona: PersonaSettings,
  permissions: PermissionSettings,
  schedules: ScheduleSettings,
  hosts: HostSettings,
  servers: ServerSettings,
  adapters: AdapterSettings,
  voice: VoiceSettings,
  logins: AccountSettings,
  tokens: TokenSettings,
}
const sections = { ...(account.value?.is_owner ? OF_THE_OWNER : {}), ...OF_EVERYONE }
const shown = computed(() => (parts.value[1] in sections ? parts.value[1] : Object.keys(sections)[0]))
</script>

<template>
  <PageFrame>
    <div class="settings grow">
      <nav :aria-label="t('page.settings')">
        <PageLink
          v-for="(_, name) in sections"
          :key="name"
          :to="`/settings/${name}`"
          class="tab"
          :current="name === shown"
        >
          {{ t(`${name}.title`) }}
        </PageLink>
      </nav>
      <main class="sheet"><component :is="sections[shown]" /></main>
    </div>
  </PageFrame>
</template>

<style scoped>
.settings {
  display: flex;
}
nav {
  display: flex;
  flex: none;
  flex-direction: column;
  gap: 2px;
  width: 180px;
  padding: 12px 8px;
  overflow: auto;
  border-right: var(--edge);
}
main {
  gap: 28px;
}
@media (max-width: 760px) {
  .settings {
    flex-direction: column;
  }
  nav {
    flex-direction: row;
    width: auto;
    padding: 6px 8px;
    border-right: 0;
    border-bottom: var(--edge);
  }
}
</style>
