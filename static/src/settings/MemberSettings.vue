<script setup lang="ts">
import { Ellipsis, UserPlus } from "@lucide/vue"
import { ref } from "vue"
import "@/account/words"
import { api, data, type Schemas } from "@/api/client"
import { loading } from "@/api/loading"
import { t, when } from "@/i18n"
import FieldForm from "@/ui/FieldForm.vue"
import type { Field } from "@/ui/fields"
import IconButton from "@/ui/IconButton.vue"
import { openMenu } from "@/ui/menu"
import ModalDialog from "@/ui/ModalDialog.vue"
import { ask } from "@/ui/prompt"
import { toast } from "@/ui/toasts"

type Member = Schemas["MemberOut"]

const QUOTAS = ["storage_mb", "most_runs", "most_jobs"].map((name): Field => ({ name, type: "number", required: true }))
const [members, load] = loading(() => data(api.GET("/api/account/members")))
const editing = ref<Member>()
const offer = ref<{ name: string; link: string }>()
const at = ({ id }: Member) => ({ params: { path: { member_id: id } } })

async function show(name: string, link: Promise<string>) {
  offer.value = { name, link: await link }
  await load()
}

async function invite() {
  const username = await ask(t("members.username"))
  if (username) await show(username, data(api.POST("/api/account/members", { body: { username } })))
}

async function save(body: Member) {
  await data(api.PUT("/api/account/members/{member_id}", { ...at(body), body }))
  editing.value = undefined
  await load()
}

function more(event: MouseEvent, member: Member) {
  const name = member.username
  openMenu(event, [
    { label: t("members.quotas"), run: () => (editing.value = member) },
    {
      label: t("members.reset"),
      run: () =>
        confirm(t("members.sureReset", { name })) &&
        show(name, data(api.POST("/api/account/members/{member_id}/reset", at(member)))),
    },
    {
      label: t(member.is_active ? "members.disable" : "members.enable"),
      run: () => save({ ...member, is_active: !member.is_active }),
    },
    {
      label: t("members.remove"),
      run: () =>
        confirm(t("members.sureRemove", { name })) &&
        data(api.DELETE("/api/account/members/{member_id}", at(member))).then(load),
    },
  ])
}

const copy = (link: string) => navigator.clipboard.writeText(link).then(() => toast(t("members.copied")))
</script>

<template>
  <section class="stack">
    <div class="row">
      <h1 class="grow">{{ t("members.title") }}</h1>
      <button class="primary" @click="invite"><UserPlus :size="15" />{{ t("members.invite") }}</button>
    </div>
    <p class="dim">{{ t("members.about") }}</p>
    <p v-if="members?.length === 0" class="empty box">{{ t("members.none") }}</p>
    <ul class="plain stack">
      <li v-for="member in members" :key="member.id" class="box row">
        <div class="grow">
          <h2 class="clipped">{{ member.username }}</h2>
          <p class="dim">
            {{ t("members.facts", { used: Math.ceil(member.used_mb), most: member.storage_mb }) }}
            <template v-if="!member.has_password"> · {{ t("members.waiting") }}</template>
            <template v-else-if="member.last_login">
              · {{ t("members.last", { time: when(member.last_login) }) }}</template
            >
          </p>
        </div>
        <span v-if="!member.is_active" class="badge bad">{{ t("members.disabled") }}</span>
        <IconButton
          :icon="Ellipsis"
          :label="t('action.moreFor', { name: member.username })"
          aria-haspopup="menu"
          @click="more($event, member)"
        />
      </li>
    </ul>
    <ModalDialog v-if="editing" :title="editing.username" @close="editing = undefined">
      <FieldForm section="members" :fields="QUOTAS" :values="editing" :save="save" />
    </ModalDialog>
    <ModalDialog v-if="offer" :title="t('members.link', offer)" @close="offer = undefined">
      <p class="dim">{{ t("members.once") }}</p>
      <div class="row">
        <input class="grow" readonly :value="offer.link" :aria-label="t('members.link', offer)" />
        <button class="primary" @click="copy(offer.link)">{{ t("members.copy") }}</button>
      </div>
    </ModalDialog>
  </section>
</template>
