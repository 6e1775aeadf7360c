<script setup lang="ts">
import { Check, CircleAlert, CircleDashed } from "@lucide/vue"
import { computed } from "vue"
import { addWords } from "@/i18n"
import type { ToolCall } from "./conversation"
import { toolName } from "./words"

const { call } = defineProps<{ call: ToolCall }>()

const given = computed(() => {
  try {
    const entries = Object.entries(JSON.parse(call.edited ?? call.arguments))
    return entries
      .map(
        ([name, value]) =>
          `${name}: ${typeof value === "string" ? value.replace(/^(?=.*\n)/, "\n") : JSON.stringify(value)}`,
      )
      .join("\n")
  } catch {
    return call.arguments
  }
})
</script>

<script lang="ts">
addWords("tool", {
  read: ["Read a file", "读取文件"],
  write: ["Write a file", "写入文件"],
  edit: ["Edit a file", "编辑文件"],
  replace: ["Find and replace", "查找替换"],
  grep: ["Search in files", "搜索文件内容"],
  glob: ["Find files", "查找文件"],
  list: ["List a folder", "列出文件夹"],
  lint: ["Check a file", "检查文件"],
  bash: ["Command", "命令"],
  terminal: ["Terminal", "终端"],
  run_code: ["Python", "Python"],
  unpack_skill: ["Copy a skill's files", "复制技能文件"],
  web_search: ["Web search", "网页搜索"],
  web_fetch: ["Read a web page", "读取网页"],
})
</script>

<template>
  <details>
    <summary class="row">
      <component
        :is="call.is_error ? CircleAlert : call.result === undefined ? CircleDashed : Check"
        :size="14"
        :class="call.is_error ? 'bad' : 'dim'"
        aria-hidden="true"
      />
      <strong class="clipped">{{ toolName(call.name) }}</strong>
      <span class="dim grow clipped">{{ call.result }}</span>
    </summary>
    <pre tabindex="0">{{ given }}</pre>
    <pre tabindex="0" :class="{ bad: call.is_error }">{{ call.result }}</pre>
  </details>
</template>

<style scoped>
details {
  border: var(--edge);
  border-radius: var(--radius);
  background: var(--back);
  font-size: 12px;
}
summary {
  gap: 6px;
  padding: 5px 8px;
  cursor: pointer;
}
svg,
strong {
  flex: none;
  max-width: 80%;
  font-weight: 500;
}
pre {
  padding: 6px 8px;
  border-top: var(--edge);
  font: 11px/1.5 var(--mono);
  max-height: 320px;
  overflow-y: auto;
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
</style>
