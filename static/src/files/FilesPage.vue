<script setup lang="ts">
import {
  Download,
  File as FileIcon,
  FilePlus,
  Folder,
  FolderPlus,
  FolderUp,
  Link,
  Pencil,
  Trash2,
  Upload,
} from "@lucide/vue"
import { computed, ref } from "vue"
import { api, data, Refusal, upload } from "@/api/client"
import { loading } from "@/api/loading"
import { addWords, language, t, when } from "@/i18n"
import { go, parts } from "@/route"
import IconButton from "@/ui/IconButton.vue"
import PageFrame from "@/ui/PageFrame.vue"
import PageLink from "@/ui/PageLink.vue"
import { ask, pickFiles } from "@/ui/prompt"
import { contentAddress, download, fileAddress, folderOf, joined } from "./addresses"
import FileView from "./FileView.vue"

const ICONS = { folder: Folder, file: FileIcon, link: Link }
const wanted = computed(() =>
  parts.value[0] === "files" ? parts.value.slice(1).filter(Boolean).map(decodeURIComponent).join("/") : "",
)
const at = (path: string) => ({ params: { query: { path } } })
const list = async (folder: string) => ({ folder, file: "", ...(await data(api.GET("/api/files", at(folder)))) })
const [shown, load] = loading(async () => {
  const path = wanted.value
  const outer = await list(folderOf(path)).catch((error) =>
    error instanceof Refusal ? list("") : Promise.reject(error),
  )
  const kind = outer.entries.find(({ name }) => joined(outer.folder, name) === path)?.kind
  if (!path || kind === "folder") return path ? list(path) : outer
  return kind === "link" ? list(path).catch(() => ({ ...outer, file: path })) : { ...outer, file: path }
}, wanted)
const folder = computed(() => shown.value?.folder ?? "")
const crumbs = computed(() => folder.value.split("/").filter(Boolean))
const left = ref(0)

function size(bytes: number) {
  const power = Math.min(3, Math.floor(Math.log10(bytes || 1) / 3))
  return `${(bytes / 1000 ** power).toLocaleString(language.value, { maximumFractionDigits: 1 })} ${["B", "kB", "MB", "GB"][power]}`
}

async function send(files: File[]) {
  const place = folder.value
  try {
    for (const [number, file] of files.entries()) {
      left.value = files.length - number
      const query = { folder: joined(place, folderOf(file.webkitRelativePath)) }
      await data(api.POST("/api/files", { params: { query }, ...upload(file) }))
    }
  } finally {
    left.value = 0
    await load()
  }
}

async function make(kind: "newFile" | "newFolder") {
  const name = await ask(t(`workspace.${kind}`))
  if (!name) return
  const path = joined(folder.value, name)
  if (kind === "newFolder") await data(api.POST("/api/files/folders", at(path)))
  else await data(api.PUT("/api/files/text", { ...at(path), body: { text: "" } }))
  go(fileAddress(path))
}

async function move(path: string) {
  const to = await ask(t("workspace.moveTo"), path)
  if (!to || to === path) return
  await data(api.POST("/api/files/move", { body: { path, to } }))
  return path === wanted.value ? go(fileAddress(to), true) : load()
}

async function remove(path: string) {
  if (!confirm(t("action.sure", { name: path }))) return
  await data(api.DELETE("/api/files", at(path)))
  return path === wanted.value ? go(fileAddress(folder.value), true) : load()
}
</script>

<script lang="ts">
addWords("workspace", {
  title: ["Workspace", "工作区"],
  place: ["Folder", "文件夹"],
  none: [
    "Nothing here yet. Drop files here, or ask the agent to make some.",
    "这里还没有文件。可以拖入文件，或请智能体创建。",
  ],
  pick: [
    "Pick a file to see or edit it. The agent works in this same folder.",
    "选择文件以查看或编辑。智能体也在此文件夹中工作。",
  ],
  upload: ["Upload files", "上传文件"],
  uploadFolder: ["Upload a folder", "上传文件夹"],
  uploading: ["Uploading, {count} to go", "正在上传，还剩 {count} 个"],
  newFile: ["New file", "新建文件"],
  newFolder: ["New folder", "新建文件夹"],
  download: ["Download", "下载"],
  downloadFolder: ["Download this folder as a zip", "将此文件夹下载为 zip"],
  move: ["Rename or move {name}", "重命名或移动 {name}"],
  moveTo: ["New name or path", "新的名称或路径"],
  remove: ["Delete {name}", "删除 {name}"],
  more: ["And {count} more", "另有 {count} 项"],
  preview: ["Preview", "预览"],
  discard: ["Discard changes", "放弃更改"],
  text: ["Text of the file", "文件内容"],
})
</script>

<template>
  <PageFrame>
    <main v-if="shown" class="files grow" :class="{ open: shown.file }">
      <div class="column list" @dragover.prevent @drop.prevent="send([...$event.dataTransfer!.files])">
        <div class="bar">
          <h1 class="grow">{{ t("page.files") }}</h1>
          <IconButton :icon="FilePlus" :label="t('workspace.newFile')" @click="make('newFile')" />
          <IconButton :icon="FolderPlus" :label="t('workspace.newFolder')" @click="make('newFolder')" />
          <IconButton :icon="Upload" :label="t('workspace.upload')" @click="pickFiles().then(send)" />
          <IconButton
            :icon="FolderUp"
            :label="t('workspace.uploadFolder')"
            @click="pickFiles({ webkitdirectory: true }).then(send)"
          />
          <IconButton
            :icon="Download"
            :label="t('workspace.downloadFolder')"
            @click="download(contentAddress(folder))"
          />
        </div>
        <nav class="row wraps words" :aria-label="t('workspace.place')">
          <PageLink to="/files">{{ t("workspace.title") }}</PageLink>
          <template v-for="(name, depth) in crumbs" :key="depth">
            <span class="dim">/</span>
            <PageLink :to="fileAddress(crumbs.slice(0, depth + 1).join('/'))">{{ name }}</PageLink>
          </template>
          <span v-if="left" role="status" class="badge">{{ t("workspace.uploading", { count: left }) }}</span>
        </nav>
        <p v-if="!shown.total" class="empty">{{ t("workspace.none") }}</p>
        <ul v-else class="plain grow">
          <li
            v-for="{ name, kind, size: bytes, changed } in shown.entries"
            :key="name"
            class="row"
            :class="{ chosen: joined(folder, name) === shown.file }"
          >
            <PageLink :to="fileAddress(joined(folder, name))" class="row grow" :title="when(changed)">
              <component :is="ICONS[kind]" :size="15" class="dim" aria-hidden="true" />
              <span class="grow clipped">{{ name }}</span>
              <span v-if="kind === 'file'" class="dim small">{{ size(bytes) }}</span>
            </PageLink>
            <IconButton
              :icon="Pencil"
              :label="t('workspace.move', { name })"
              class="dim"
              @click="move(joined(folder, name))"
            />
            <IconButton
              :icon="Trash2"
              :label="t('workspace.remove', { name })"
              class="dim"
              @click="remove(joined(folder, name))"
            />
          </li>
          <li v-if="shown.total > shown.entries.length" class="empty">
            {{ t("workspace.more", { count: shown.total - shown.entries.length }) }}
          </li>
        </ul>
      </div>
      <FileView v-if="shown.file" :key="shown.file" :path="shown.file" @saved="load" />
      <p v-else class="empty hint">{{ t("workspace.pick") }}</p>
    </main>
  </PageFrame>
</template>

<style scoped>
.files {
  display: flex;
}
.list {
  flex: none;
  width: 380px;
  border-right: var(--edge);
}
h1 {
  font-size: 14px;
}
nav {
  padding: 8px 10px;
}
ul {
  overflow-y: auto;
}
li {
  gap: 0;
  padding-right: 8px;
}
li:hover,
.chosen {
  background: var(--wash);
}
li a {
  gap: 8px;
  padding: 7px 10px;
  color: inherit;
  text-decoration: none;
}
@media (max-width: 760px) {
  .list {
    width: 100%;
  }
  .open .list,
  .hint {
    display: none;
  }
}
</style>
