<script setup lang="ts">
import { RefreshCw, Trash } from "@lucide/vue"
import { reactive, ref } from "vue"
import { api, data, type Schemas } from "@/api/client"
import { loading } from "@/api/loading"
import { onNews } from "@/api/news"
import { addWords, t } from "@/i18n"
import { inOwnLanguage } from "@/i18n/refusals"
import FieldForm from "@/ui/FieldForm.vue"
import IconButton from "@/ui/IconButton.vue"
import JobProgress from "@/ui/JobProgress.vue"

const [found, load] = loading(() => data(api.GET("/api/library/folders")))
const problems = reactive(new Map<number, Schemas["UnreadableFile"][]>())
const added = ref(0)
const of = (id: number) => ({ params: { path: { id } } })
onNews("jobs", load)
onNews("library", load)

async function add(body: Schemas["MusicFolderIn"]) {
  await data(api.POST("/api/library/folders", { body }))
  added.value++
}
const scan = (id: number) => data(api.POST("/api/library/folders/{id}/scan", of(id)))
const cancel = (id: number) => data(api.DELETE("/api/library/folders/{id}/scan", of(id))).then(load)
const remove = ({ id, path }: Schemas["MusicFolderOut"]) =>
  confirm(t("folders.sure", { path })) && data(api.DELETE("/api/library/folders/{id}", of(id)))
const forget = () => confirm(t("folders.sureToForget")) && data(api.DELETE("/api/library/missing"))
const explain = async (id: number) =>
  problems.set(id, await data(api.GET("/api/library/folders/{id}/problems", of(id))))
</script>

<script lang="ts">
addWords("folders", {
  title: ["Music folders", "音乐文件夹"],
  about: [
    "Every member can play what these folders hold. ATRI never changes their files.",
    "所有成员都能播放这些文件夹中的音乐。ATRI 不会修改其中的文件。",
  ],
  path: ["Folder on the server", "服务器上的文件夹"],
  pathHint: ["Its whole path, such as ~/Music.", "完整路径，如 ~/Music。"],
  add: ["Add and scan", "添加并扫描"],
  scan: ["Scan {path} again", "重新扫描 {path}"],
  remove: ["Take {path} out of the library", "将 {path} 移出音乐库"],
  sure: ["Take {path} out of the library? Its files stay where they are.", "将 {path} 移出音乐库？文件会留在原处。"],
  cancelled: ["The scan was cancelled. The next one goes on from there.", "扫描已取消。下次扫描会从中断处继续。"],
  unreadable: ["1 file cannot be read | {count} files cannot be read", "1 个文件无法读取 | {count} 个文件无法读取"],
  missing: [
    "1 song is missing. It keeps its place in playlists until it is back. | {count} songs are missing. They keep their places in playlists until they are back.",
    "1 首歌曲的文件缺失，它在播放列表中的位置会一直保留。 | {count} 首歌曲的文件缺失，它们在播放列表中的位置会一直保留。",
  ],
  forget: ["Forget missing songs", "清除缺失的歌曲"],
  sureToForget: [
    "Take the missing songs out of everyone's playlists for good?",
    "从所有人的播放列表中永久移除缺失的歌曲？",
  ],
})
</script>

<template>
  <section class="stack">
    <h1>{{ t("folders.title") }}</h1>
    <p class="dim">{{ t("folders.about") }}</p>
    <div v-for="folder in found?.folders" :key="folder.id" class="box stack">
      <div class="row">
        <h2 class="grow words">{{ folder.path }}</h2>
        <IconButton
          :icon="RefreshCw"
          :label="t('folders.scan', folder)"
          :disabled="folder.job?.state === 'running'"
          @click="scan(folder.id)"
        />
        <IconButton :icon="Trash" :label="t('folders.remove', folder)" @click="remove(folder)" />
      </div>
      <p v-if="folder.job?.state === 'cancelled'" class="dim">{{ t("folders.cancelled") }}</p>
      <JobProgress v-else-if="folder.job" :job="folder.job" @cancel="cancel(folder.id)" />
      <details v-if="folder.unreadable" @toggle="explain(folder.id)">
        <summary class="bad">{{ t("folders.unreadable", folder.unreadable) }}</summary>
        <p v-for="({ path, cause }, index) in problems.get(folder.id)" :key="index" class="words small">
          {{ path }} <span class="dim">{{ inOwnLanguage(cause) }}</span>
        </p>
      </details>
    </div>
    <div v-if="found?.missing" class="row wraps">
      <p class="grow dim">{{ t("folders.missing", found.missing) }}</p>
      <button class="filled" @click="forget">{{ t("folders.forget") }}</button>
    </div>
    <FieldForm
      :key="added"
      section="folders"
      :fields="[{ name: 'path', required: true }]"
      :values="{}"
      :save="add"
      :action="t('folders.add')"
    />
  </section>
</template>
