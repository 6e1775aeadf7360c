<script setup lang="ts">
import { api, data, type Schemas } from "@/api/client"
import { loading } from "@/api/loading"
import { t } from "@/i18n"
import ModalDialog from "@/ui/ModalDialog.vue"
import "./words"

const { id } = defineProps<{ id: number }>()
const [sharing, load] = loading(() => data(api.GET("/api/projects/{id}/shares", { params: { path: { id } } })))

function grant(member_id: number, { target }: Event) {
  const role = (target as HTMLSelectElement).value as Schemas["Grant"]["role"] | "none"
  const [route, params] = ["/api/projects/{id}/shares/{member_id}", { path: { id, member_id } }] as const
  return data(role === "none" ? api.DELETE(route, { params }) : api.PUT(route, { params, body: { role } })).finally(
    load,
  )
}
</script>

<template>
  <ModalDialog :title="t('sharing.title')">
    <p class="dim">{{ t(sharing?.people.length === 1 ? "sharing.alone" : "sharing.about") }}</p>
    <ul class="plain stack">
      <li v-for="person in sharing?.people" :key="person.id" class="row">
        <span class="grow clipped">{{ person.username }}</span>
        <select
          v-if="sharing?.role === 'owner' && person.role !== 'owner'"
          :value="person.role ?? 'none'"
          :aria-label="person.username"
          @change="grant(person.id, $event)"
        >
          <option v-for="role in ['none', 'viewer', 'editor']" :key="role" :value="role">
            {{ t(`sharing.${role}`) }}
          </option>
        </select>
        <span v-else class="dim">{{ t(`sharing.${person.role}`) }}</span>
      </li>
    </ul>
  </ModalDialog>
</template>

<style scoped>
li {
  min-height: 28px;
}
</style>
