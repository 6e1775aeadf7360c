<script setup lang="ts">
import { ChevronLeft, ChevronRight } from "@lucide/vue"
import { computed, onUnmounted } from "vue"
import { t } from "@/i18n"
import { clamp } from "@/ui/drag"
import IconButton from "@/ui/IconButton.vue"
import { useStudio } from "../studio"

const { prefs, down, play } = useStudio().recorder
const LETTERS = [..."AWSEDFTGYHUJKOLP"]
const NAMES = ["C", "C♯", "D", "E♭", "E", "F", "F♯", "G", "A♭", "A", "B♭", "B"]
const keys = computed(() => Array.from({ length: 25 }, (_, index) => 12 * (prefs.octave + 1) + index))
const held = new Map<string | number, number>() // by key code or pointer
const listening = new AbortController()
const shift = (by: number) => (prefs.octave = clamp(prefs.octave + by, 0, 7))

function press(by: string | number, key: number, velocity: number, time: number) {
  held.set(by, key)
  play({ type: "note", key, velocity }, time)
}

function lift(by: string | number, time?: number) {
  if (held.has(by)) play({ type: "note", key: held.get(by)!, velocity: 0 }, time)
  held.delete(by)
}

/** Lower on the key is louder. */
function touch(event: PointerEvent, key: number) {
  const element = event.currentTarget as HTMLElement
  element.setPointerCapture(event.pointerId)
  press(
    event.pointerId,
    key,
    Math.round(clamp(50 + (80 * event.offsetY) / element.clientHeight, 1, 127)),
    event.timeStamp,
  )
}

function onKey(event: KeyboardEvent) {
  if (event.type === "keyup") lift(event.code, event.timeStamp)
  const letter = event.code.replace(/^Key/, "")
  const isTyping = (event.target as Element).matches("textarea, input, select")
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || ![...LETTERS, "Z", "X"].includes(letter)) return
  event.preventDefault()
  if (event.type === "keyup" || event.repeat) return
  if (LETTERS.includes(letter)) press(event.code, keys.value[LETTERS.indexOf(letter)], 96, event.timeStamp)
  else shift(letter === "Z" ? -1 : 1)
}

const liftAll = () => held.forEach((_, by) => lift(by))
for (const type of ["keydown", "keyup"] as const)
  addEventListener(type, onKey, { capture: true, signal: listening.signal })
addEventListener("blur", liftAll, listening)
onUnmounted(() => (listening.abort(), liftAll()))
</script>

<template>
  <div class="keys row" role="group" :aria-label="t('command.keys')">
    <IconButton :icon="ChevronLeft" :label="t('command.octaveDown')" keys="Z" @click="shift(-1)" />
    <div class="board grow">
      <button
        v-for="(key, index) in keys"
        :key="key"
        tabindex="-1"
        :class="{ black: NAMES[key % 12].length > 1, down: down.has(key) }"
        :aria-label="`${NAMES[key % 12]}${Math.floor(key / 12) - 1}`"
        @pointerdown="touch($event, key)"
        @lostpointercapture="lift($event.pointerId, $event.timeStamp)"
      >
        {{ key % 12 ? "" : `C${key / 12 - 1}\n` }}{{ LETTERS[index] }}
      </button>
    </div>
    <IconButton :icon="ChevronRight" :label="t('command.octaveUp')" keys="X" @click="shift(1)" />
  </div>
</template>

<style scoped>
.keys {
  flex: none;
  justify-content: center;
  padding: 4px;
  border-top: var(--edge);
  background: var(--panel);
}
.board {
  display: flex;
  max-width: 640px;
  height: 84px;
  touch-action: none;
  user-select: none;
}
.keys .board button {
  flex: 1;
  align-items: end;
  height: 100%;
  padding: 0 0 3px;
  border: 1px solid var(--strong);
  border-radius: 0 0 4px 4px;
  background: var(--white-key);
  color: var(--ink);
  font-size: 10px;
  line-height: 1.2;
  white-space: pre;
}
.keys .board button.black {
  z-index: 1;
  flex: none;
  width: 4.2%;
  height: 58%;
  margin: 0 -2.1%;
  background: var(--black-key);
  color: var(--white-key);
}
.keys .board button.down {
  background: var(--accent);
}
</style>
