<script setup lang="ts">
import { computed, defineAsyncComponent } from "vue"
import BriefEditor from "@/chat/BriefEditor.vue"
import CandidateCard from "@/chat/CandidateCard.vue"
import EditCard from "@/chat/EditCard.vue"
import ProseText from "@/chat/ProseText.vue"
import { t } from "@/i18n"
import { useBoard } from "./board"
import ChatBody from "./ChatBody.vue"
import type { Block } from "./layout"

const ReportBody = defineAsyncComponent(() => import("./ReportBody.vue"))
const SongBody = defineAsyncComponent(() => import("./SongBody.vue"))

const { block } = defineProps<{ block: Block; isFull: boolean }>()
const { editor, layout, candidateOf } = useBoard()
const content = computed(() => block.content)
const write = ({ target }: Event) =>
  layout.change(block, { content: { kind: "note", text: (target as HTMLTextAreaElement).value } })
</script>

<template>
  <ChatBody v-if="content.kind === 'chat'" :id="content.id" :is-full="isFull" />
  <textarea
    v-else-if="content.kind === 'note'"
    class="grow own"
    maxlength="100000"
    :value="content.text"
    :aria-label="t('board.note')"
    :placeholder="t('board.noteHint')"
    @input="write"
  />
  <template v-else-if="content.kind === 'brief'">
    <BriefEditor v-if="editor.song.isLoaded" :editor="editor" class="grow brief" />
  </template>
  <div v-else-if="content.kind === 'candidate'" class="grow scroller">
    <CandidateCard v-if="candidateOf(content.id)" :candidate="candidateOf(content.id)!" :editor="editor" />
  </div>
  <div v-else class="grow scroller padded" tabindex="0">
    <EditCard
      v-if="content.kind === 'edit'"
      :project="content.project"
      :change="content.change"
      :sketches="content.sketches"
      class="edit"
    />
    <ReportBody
      v-else-if="content.kind === 'report'"
      :report="content.report"
      :is-old="content.revision < editor.number"
    />
    <SongBody v-else-if="content.kind === 'reference'" :song="content.song" :name="content.name" />
    <ProseText v-else-if="content.kind === 'reply'" :text="content.text" />
    <p v-else-if="'text' in content" :class="content.kind === 'call' ? 'code' : 'words'">{{ content.text }}</p>
  </div>
</template>

<style scoped>
.scroller {
  overflow-y: auto;
}
.padded {
  padding: 0 10px 10px;
}
.padded > .edit {
  padding: 0;
  border: 0;
}
.candidate {
  min-height: 100%;
}
.own,
.brief :deep(textarea) {
  height: 100%;
  padding: 2px 10px;
  border: 0;
  outline: 0;
  background: none;
  resize: none;
}
.grow.brief {
  padding: 0;
  border: 0;
}
</style>
