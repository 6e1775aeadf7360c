<script setup lang="ts" generic="T">
import { useVirtualizer } from "@tanstack/vue-virtual"
import { computed, onMounted, onUnmounted, ref, shallowReactive, useTemplateRef, watch } from "vue"
import { PAGE, revision, type Page } from "./songs"

/** A list of any length. Only what is in view is fetched and drawn. With `tile`, a width in pixels, it is a grid. */
const {
  fetch,
  source,
  version = 0,
  height,
  tile = 0,
} = defineProps<{
  fetch(offset: number): Promise<Page<T | undefined>>
  /** When this changes, it is another list. When `version` does, it is the same one with other contents. */
  source: string
  version?: unknown
  /** Of a row, or of what a tile has under its square. */
  height: number
  tile?: number
  label: string
}>()
const total = defineModel<number>("total")
defineSlots<{ default(props: { item: T; index: number }): unknown }>()

const [MOST_PAGES, MOST_AT_ONCE] = [30, 2]
const box = useTemplateRef("box")
const width = ref(0)
const pages = shallowReactive(new Map<number, (T | undefined)[]>())
const across = computed(() => (tile ? Math.max(2, Math.floor(width.value / tile)) : 1))
const step = computed(() => height + (tile ? Math.round(width.value / across.value) : 0))
const rows = useVirtualizer(
  computed(() => ({
    count: Math.ceil((total.value ?? 0) / across.value),
    getScrollElement: () => box.value,
    estimateSize: () => step.value,
    overscan: tile ? 1 : 6,
  })),
)
const shown = computed(() =>
  rows.value
    .getVirtualItems()
    .flatMap((row) => Array.from({ length: across.value }, (_, column) => row.index * across.value + column))
    .filter((index) => index < (total.value ?? 0)),
)
const itemAt = (index: number) => pages.get(Math.floor(index / PAGE))?.[index % PAGE]
const placeOf = (index: number) => ({
  top: `${Math.floor(index / across.value) * step.value}px`,
  left: `${(100 * (index % across.value)) / across.value}%`,
  width: `${100 / across.value}%`,
  height: `${step.value}px`,
})
let fresh = new Set<number>()
let busy = 0

/** What is shown stays until its replacement has come. A fast scroll or fast typing skips what it passes. */
async function fill() {
  const wanted = shown.value.length ? shown.value.map((index) => Math.floor(index / PAGE)) : [0]
  const [page, own] = [wanted.find((each) => !fresh.has(each)), fresh]
  if (page === undefined || busy >= MOST_AT_ONCE) return
  own.add(page)
  busy++
  const found = await fetch(page * PAGE).finally(() => busy--)
  if (own === fresh) {
    for (const old of pages.keys())
      if (!wanted.includes(old) && (!own.has(old) || pages.size > MOST_PAGES))
        [pages, own].forEach((of) => of.delete(old))
    pages.set(page, found.items)
    total.value = found.total
  }
  await fill()
}

const observer = new ResizeObserver(([{ contentRect }]) => (width.value = contentRect.width))
onMounted(() => observer.observe(box.value!))
onUnmounted(() => observer.disconnect())
watch(step, () => rows.value.measure())
watch(shown, fill)
watch(
  [() => source, () => version, revision],
  ([now], [before]) => {
    if (now !== before) box.value?.scrollTo(0, 0)
    fresh = new Set()
    return fill()
  },
  { immediate: true },
)
defineExpose({ reveal: (index: number) => rows.value.scrollToIndex(index, { align: "center" }) })
</script>

<template>
  <div ref="box" class="paged">
    <ul class="plain" :aria-label="label" :style="{ height: `${Math.ceil((total ?? 0) / across) * step}px` }">
      <li v-for="index in shown" :key="index" :style="placeOf(index)" :aria-posinset="index + 1" :aria-setsize="total">
        <slot v-if="itemAt(index)" :item="itemAt(index)!" :index="index" />
      </li>
    </ul>
  </div>
</template>

<style scoped>
.paged {
  min-height: 0;
  overflow-y: auto;
  container-type: inline-size;
  scrollbar-gutter: stable;
}
ul {
  position: relative;
}
li {
  position: absolute;
  contain: strict;
}
</style>
