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
import { addWords, t } from "@/i18n"
import { go, parts } from "@/route"
import PageFrame from "@/ui/PageFrame.vue"
import PageLink from "@/ui/PageLink.vue"
import GenerationSettings from "./GenerationSettings.vue"
import ModelSettings from "./ModelSettings.vue"
import PermissionSettings from "./PermissionSettings.vue"
import PersonaSettings from "./PersonaSettings.vue"
import ProviderSettings from "./ProviderSettings.vue"
import ScheduleSettings from "./ScheduleSettings.vue"
import TokenSettings from "./TokenSettings.vue"

const GROUPS: Record<string, Record<string, Component>> = {
  agent: {
    providers: ProviderSettings,
    models: ModelSettings,
    generation: GenerationSettings,
    persona: PersonaSettings,
    permissions: PermissionSettings,
    web: WebSettings,
    schedules: ScheduleSettings,
  },
  music: { hosts: HostSettings, folders: LibrarySettings },
  connections: { servers: ServerSettings, adapters: AdapterSettings, voice: VoiceSettings, tokens: TokenSettings },
  people: { logins: AccountSettings, members: MemberSettings },
}
const OF_THE_OWNER = ["providers", "models", "web", "folders", "members"]
const namesIn = (group: object) =>
  Object.keys(group).filter((name) => account.value?.is_owner || !OF_THE_OWNER.includes(name))
const sections: Record<string, Component> = Object.assign({}, ...Object.values(GROUPS))
const shown = computed(() => namesIn(sections).find((name) => name === parts.value[1]) ?? namesIn(sections)[0])
</script>

<script lang="ts">
addWords("settings", {
  section: ["Section", "分区"],
  agent: ["The agent", "智能体"],
  music: ["Music", "音乐"],
  connections: ["Connections", "连接"],
  people: ["People", "用户"],
})
</script>

<template>
  <PageFrame>
    <div class="settings grow">
      <nav :aria-label="t('page.settings')">
        <div v-for="(group, title) in GROUPS" :key="title" class="column group">
          <p class="dim small">{{ t(`settings.${title}`) }}</p>
          <PageLink
            v-for="name in namesIn(group)"
            :key="name"
            :to="`/settings/${name}`"
            class="tab"
            :current="name === shown"
          >
            {{ t(`${name}.title`) }}
          </PageLink>
        </div>
        <select
          :value="shown"
          :aria-label="t('settings.section')"
          @change="go(`/settings/${($event.target as HTMLSelectElement).value}`)"
        >
          <optgroup v-for="(group, title) in GROUPS" :key="title" :label="t(`settings.${title}`)">
            <option v-for="name in namesIn(group)" :key="name" :value="name">{{ t(`${name}.title`) }}</option>
          </optgroup>
        </select>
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
  gap: 14px;
  width: 180px;
  padding: 12px 8px;
  overflow: auto;
  border-right: var(--edge);
}
.group {
  flex: none;
  gap: 2px;
}
.group p {
  padding: 0 10px;
}
select {
  display: none;
}
main {
  gap: 28px;
}
@media (max-width: 760px) {
  .settings {
    flex-direction: column;
  }
  .group {
    display: none;
  }
  select {
    display: block;
    height: 38px;
    font-size: 16px;
  }
  nav {
    width: auto;
    padding: 6px 8px;
    border-right: 0;
    border-bottom: var(--edge);
  }
}
</style>
