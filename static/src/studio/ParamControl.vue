<script setup lang="ts">
import { computed, ref } from "vue"
import { newKey } from "@/api/client"
import { t } from "@/i18n"
import { clamp, drag } from "@/ui/drag"
import { openMenu, type MenuEntry } from "@/ui/menu"
import { ask } from "@/ui/prompt"
import { automate, choiceName, format, fromShare, laneOf, toShare, type Target } from "./params"
import { useStudio } from "./studio"

const {
  target,
  look = "knob",
  extra = [],
} = defineProps<{ target: Target; look?: "knob" | "slider" | "fader"; named?: boolean; extra?: MenuEntry[] }>()
const studio = useStudio()
const moving = ref<number>()
const value = computed(() => moving.value ?? target.value)
const share = computed(() => toShare(target.param, value.value))
const origin = computed(() => (target.param.low === -target.param.high ? 0.5 : 0))
const isAutomated = computed(() => !!laneOf(studio, target)?.points.length)
const text = computed(() => format(target.param, value.value))
const STEPS: Record<string, number> = {
  ArrowUp: 1,
  ArrowRight: 1,
  ArrowDown: -1,
  ArrowLeft: -1,
  PageUp: 10,
  PageDown: -10,
}
let keyed = { group: "", time: 0 }

/** The control shows its own value until the song has caught up. */
async function set(to: number, group = newKey()) {
  if (to === value.value) return
  await studio.editor.adjust(group, target.edit((moving.value = to)))
  if (moving.value === to) moving.value = undefined
}

function press(event: PointerEvent) {
  const [group, box] = [newKey(), (event.currentTarget as Element).getBoundingClientRect()]
  let [place, last] = [share.value, 0]
  drag(event, (dx, dy, now) => {
    const travel = look === "slider" ? dx / box.width : look === "fader" ? -dy / box.height : (dx - dy) / 160
    place += (travel - last) * (now.shiftKey ? 0.15 : 1)
    last = travel
    if (travel) set(Math.abs(place - origin.value) < 0.012 && origin.value ? 0 : fromShare(target.param, place), group)
  })
}

function onKey(event: KeyboardEvent) {
  if (event.key === "Enter") return type()
  if (!(event.key in STEPS)) return
  event.preventDefault()
  const { param } = target
  keyed = { group: event.timeStamp - keyed.time < 800 && keyed.group ? keyed.group : newKey(), time: event.timeStamp }
  const step =
    STEPS[event.key] *
    (param.isStepped ? 1 / (param.marks!.length - 1) : param.scale === "steps" ? 1 / (param.high - param.low) : 0.01)
  set(fromShare(param, Math.max(share.value + step, step > 0 && param.low === -96 ? 0.05 : 0)), keyed.group)
}

async function type() {
  const typed = parseFloat(
    (
      await ask(
        `${target.fullName} ${target.param.marks ? "(0–1)" : target.param.unit === "pan" ? "" : target.param.unit}`,
        String(value.value),
      )
    )?.replace(",", ".") ?? "",
  )
  if (!isNaN(typed)) set(clamp(typed, target.param.low, target.param.high))
}

function menu(event: MouseEvent) {
  openMenu(event, [
    { label: t("param.typeValue"), run: type },
    { label: t("param.reset"), run: () => set(target.param.default) },
    { label: t("automation.automate", { name: target.name }), run: () => automate(studio, target) },
    null,
    ...extra,
  ])
}
</script>

<template>
  <label v-if="target.param.choices.length" class="control choice" @contextmenu="menu">
    <span class="name clipped">{{ target.name }}</span>
    <select :value="value" @change="set(Number(($event.target as HTMLSelectElement).value))">
      <option v-for="(choice, index) in target.param.choices" :key="choice" :value="index">
        {{ choiceName(choice) }}
      </option>
    </select>
  </label>
  <div
    v-else
    class="control"
    :class="[look, { automated: isAutomated }]"
    :style="{ '--share': share, '--from': Math.min(share, origin), '--to': Math.max(share, origin) }"
    :title="isAutomated ? t('automation.overrides') : target.fullName"
    @contextmenu="menu"
  >
    <span v-if="named" class="name clipped">{{ target.name }}</span>
    <div
      class="handle"
      role="slider"
      tabindex="0"
      :aria-label="target.fullName"
      :aria-orientation="look === 'fader' ? 'vertical' : undefined"
      :aria-valuemin="target.param.low"
      :aria-valuemax="target.param.high"
      :aria-valuenow="value"
      :aria-valuetext="text"
      @pointerdown.left="press"
      @dblclick="set(target.param.default)"
      @keydown="onKey"
    >
      <i />
    </div>
    <span class="value" aria-hidden="true" @dblclick="type">{{ text }}</span>
  </div>
</template>

<style scoped>
.control {
  --fill: var(--tint, var(--accent));
  display: flex;
  flex-direction: column;
  align-items: center;
  gap: 2px;
  min-width: 0;
  font-size: 11px;
  user-select: none;
}
.automated .value::before {
  content: "∿ ";
  color: var(--warn);
}
.name {
  max-width: 100%;
  color: var(--dim);
}
.value {
  white-space: nowrap;
}
.handle {
  position: relative;
  touch-action: none;
  cursor: ns-resize;
}
.handle::before,
i {
  position: absolute;
  content: "";
}
.choice select {
  width: 100%;
  margin-top: 4px;
  padding: 0;
}

.knob .handle {
  width: 32px;
  height: 32px;
  border-radius: 50%;
}
.knob .handle::before {
  inset: 0;
  border-radius: 50%;
  background: conic-gradient(
    from -135deg,
    var(--strong) calc(var(--from) * 270deg),
    var(--fill) 0 calc(var(--to) * 270deg),
    var(--strong) 0 270deg,
    #0000 0
  );
  mask: radial-gradient(circle, #0000 12px, #000 13px);
}
.knob i {
  inset: 6px;
  border-radius: 50%;
  background: linear-gradient(var(--text) 0 0) top / 2px 9px no-repeat var(--hover);
  rotate: calc(var(--share) * 270deg - 135deg);
}

.slider {
  flex-direction: row;
  gap: 6px;
}
.slider .handle {
  flex: 1;
  height: 18px;
  cursor: ew-resize;
}
.slider .handle::before {
  inset: 7px 0;
  border-radius: 2px;
  background: linear-gradient(
    90deg,
    var(--strong) calc(var(--from) * 100%),
    var(--fill) 0 calc(var(--to) * 100%),
    var(--strong) 0
  );
}
.slider i {
  top: 3px;
  left: calc(var(--share) * (100% - 6px));
  width: 6px;
  height: 12px;
  border-radius: 2px;
  background: var(--text);
}
.slider .value {
  width: 52px;
  color: var(--dim);
  text-align: right;
}

.fader .handle {
  flex: 1;
  width: 34px;
}
.fader .handle::before {
  inset: 0 15px;
  border-radius: 2px;
  background: linear-gradient(0deg, var(--fill) calc(var(--share) * 100%), var(--strong) 0);
}
.fader i {
  bottom: calc(var(--share) * (100% - 14px));
  left: 4px;
  width: 26px;
  height: 14px;
  border-radius: 3px;
  background: linear-gradient(var(--back) 0 0) center / 100% 2px no-repeat var(--text);
}
</style>
