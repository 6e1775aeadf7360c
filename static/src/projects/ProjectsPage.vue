<script setup lang="ts">
import { Ellipsis, Plus, Upload } from "@lucide/vue"
import { computed, onUnmounted, ref } from "vue"
import { account } from "@/account/account"
import { api, data, newKey, upload, type Schemas } from "@/api/client"
import { t, when } from "@/i18n"
import { go } from "@/route"
import IconButton from "@/ui/IconButton.vue"
import { openMenu } from "@/ui/menu"
import PageFrame from "@/ui/PageFrame.vue"
import { ask, pickFile } from "@/ui/prompt"
import ModalDialog from "@/ui/ModalDialog.vue"
import ReportLines from "@/ui/ReportLines.vue"
import SearchBox from "@/ui/SearchBox.vue"
import ShareDialog from "./ShareDialog.vue"
import "./words"

type Project = Schemas["ListedProject"]

const projects = ref<Project[]>()
const deleted = ref<Project[]>([])
const imported = ref<Schemas["Imported"]>()
const shared = ref<number>()
const search = ref("")
const found = computed(() =>
  projects.value?.filter(({ title }) => title.toLowerCase().includes(search.value.toLowerCase())),
)
const at = ({ id }: Project) => ({ params: { path: { id } } })

async function load() {
  const list = (deleted: boolean) => data(api.GET("/api/projects", { params: { query: { deleted } } }))
  ;[projects.value, deleted.value] = await Promise.all([list(false), list(true)])
}

async function create() {
  const title = await ask(t("projects.title"), t("projects.untitled"))
  if (title) go(`/studio/${(await data(api.POST("/api/projects", { body: { title } }))).id}`)
}

async function importFile(file?: File) {
  if (!file) return
  imported.value = await data(api.POST("/api/projects/import", upload(file)))
  if (imported.value.remarks.length) await load()
  else go(`/studio/${imported.value.project.id}`)
}

async function rename(project: Project) {
  const title = await ask(t("projects.title"), project.title)
  if (title)
    await data(
      api.POST("/api/projects/{id}/edits", {
        ...at(project),
        body: { key: newKey(), edits: [{ op: "update_song", title }] },
      }),
    ).then(load)
}

function more(event: MouseEvent, project: Project) {
  const body = { title: t("projects.copyOf", { title: project.title.slice(0, 180) }) }
  openMenu(event, [
    { label: t("sharing.share"), run: () => (shared.value = project.id) },
    project.role !== "viewer" && { label: t("action.rename"), run: () => rename(project) },
    {
      label: t("command.duplicate"),
      run: () => data(api.POST("/api/projects/{id}/duplicate", { ...at(project), body })).then(load),
    },
    project.role === "owner"
      ? { label: t("command.remove"), run: () => data(api.DELETE("/api/projects/{id}", at(project))).then(load) }
      : { label: t("sharing.leave"), run: () => confirm(t("sharing.sureLeave", project)) && leave(project) },
  ])
}

async function leave(project: Project) {
  const { people } = await data(api.GET("/api/projects/{id}/shares", at(project)))
  const path = { id: project.id, member_id: people.find(({ username }) => username === account.value?.username)!.id }
  await data(api.DELETE("/api/projects/{id}/shares/{member_id}", { params: { path } })).then(load)
}

const purge = (project: Project) =>
  confirm(t("sharing.surePurge", project)) && data(api.DELETE("/api/projects/{id}/remains", at(project))).then(load)
const restore = (project: Project) => data(api.POST("/api/projects/{id}/restore", at(project))).then(load)

load()
const timer = setInterval(() => document.hidden || load().catch(() => {}), 2000) // agents and commands make projects too
onUnmounted(() => clearInterval(timer))
</script>

<template>
  <PageFrame @dragover.prevent @drop.prevent="importFile($event.dataTransfer?.files[0])">
    <main class="sheet">
      <div class="row top">
        <h1 class="grow">{{ t("projects.all") }}</h1>
        <button class="filled" @click="pickFile('.mid,.midi,.kar,.rmi,.dawproject,.atri,.json,.zip').then(importFile)">
          <Upload :size="15" />{{ t("projects.import") }}
        </button>
        <button class="primary" @click="create"><Plus :size="15" />{{ t("projects.new") }}</button>
      </div>
      <SearchBox v-if="projects && projects.length > 6" v-model="search" />
      <p v-if="projects?.length === 0" class="empty">{{ t("projects.none") }}</p>
      <ul class="plain">
        <li v-for="project in found" :key="project.id" class="row" @contextmenu="more($event, project)">
          <a class="grow" :href="`/studio/${project.id}`" @click.exact.prevent="go(`/studio/${project.id}`)">
            <h2 class="clipped">{{ project.title }}</h2>
            <span class="dim"
              >{{ when(project.updated)
              }}<template v-if="project.role !== 'owner'"> · {{ t("sharing.from", project) }}</template></span
            >
          </a>
          <span v-if="project.role !== 'owner'" class="badge">{{ t(`sharing.${project.role}`) }}</span>
          <IconButton
            :icon="Ellipsis"
            :label="t('action.moreFor', { name: project.title })"
            aria-haspopup="menu"
            @click="more($event, project)"
          />
        </li>
      </ul>
      <details v-if="deleted.length">
        <summary class="dim">{{ t("projects.deleted", { count: deleted.length }) }}</summary>
        <ul class="plain">
          <li v-for="project in deleted" :key="project.id" class="row">
            <span class="grow clipped gone">{{ project.title }}</span>
            <button @click="purge(project)">{{ t("sharing.purge") }}</button>
            <button class="filled" @click="restore(project)">{{ t("action.restore") }}</button>
          </li>
        </ul>
      </details>
    </main>
    <ShareDialog v-if="shared" :id="shared" @close="shared = undefined" />
    <ModalDialog v-if="imported" :title="t('projects.imported', imported.project)" @close="imported = undefined">
      <ReportLines :lines="imported.remarks" />
      <button class="primary" @click="go(`/studio/${imported.project.id}`)">{{ t("projects.open") }}</button>
    </ModalDialog>
  </PageFrame>
</template>

<style scoped>
.top {
  gap: 8px;
}
li {
  margin-top: 6px;
  padding-right: 10px;
  border: var(--edge);
  border-radius: 8px;
  background: var(--panel);
}
li:hover {
  border-color: var(--strong);
}
a,
.gone {
  padding: 10px 14px;
  color: inherit;
  text-decoration: none;
}
</style>
