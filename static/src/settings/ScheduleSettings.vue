<script setup lang="ts">
import { computed } from "vue"
import { api, data, type Schemas } from "@/api/client"
import { loading } from "@/api/loading"
import { addWords, t, when } from "@/i18n"
import type { Field } from "@/ui/fields"
import PageLink from "@/ui/PageLink.vue"
import RecordList from "./RecordList.vue"

const [projects] = loading(() => data(api.GET("/api/projects")))
const fresh = {
  cron: "0 9 * * mon",
  timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  enabled: true,
  project: null,
}
const fields = computed<Field[]>(() => [
  { name: "prompt", type: "long", required: true },
  { name: "cron", required: true },
  { name: "timezone", required: true },
  {
    name: "project",
    choices: [
      [null, t("schedules.latest")],
      ...(projects.value ?? []).map(({ id, title }): [number, string] => [id, title]),
    ],
  },
  { name: "enabled", type: "checkbox" },
])
</script>

<script lang="ts">
addWords("schedules", {
  title: ["Schedules", "定时任务"],
  about: [
    "The agent acts on a prompt at set times, each time in a new chat. Whatever needs your approval waits there.",
    "让智能体定时执行一条提示，每次都会新建一个对话。需要批准的操作会在那里等待。",
  ],
  none: ["Add a prompt for the agent to act on at set times.", "添加一条提示，让智能体定时执行。"],
  add: ["Add a schedule", "添加定时任务"],
  prompt: ["Prompt", "提示"],
  cron: ["When", "时间"],
  cronHint: ["Minute, hour, day, month and weekday, as in cron.", "分、时、日、月、星期，写法同 cron。"],
  timezone: ["Time zone", "时区"],
  project: ["Project", "工程"],
  latest: ["The one edited last", "最近编辑的工程"],
  enabled: ["On", "启用"],
  off: ["Off", "已停用"],
  next: ["Next: {time}", "下次：{time}"],
  last: ["Last chat", "上次对话"],
})
</script>

<template>
  <RecordList
    path="/api/settings/schedules"
    section="schedules"
    :fields="fields"
    :fresh="fresh"
    :name-of="(row: Schemas['ScheduleOut']) => row.prompt"
  >
    <template #about="{ row }">
      {{ row.cron }} · {{ row.enabled ? t("schedules.next", { time: when(row.due) }) : t("schedules.off") }}
    </template>
    <template #default="{ row }">
      <PageLink v-if="row.last_chat" :to="`/chat/${row.last_chat}`" class="tab">{{ t("schedules.last") }}</PageLink>
    </template>
  </RecordList>
</template>
