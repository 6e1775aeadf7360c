<script setup lang="ts">
import { ArrowRightToLine, ChevronDown, Circle, Metronome, Pause, Play, Repeat, Square } from "@lucide/vue"
import { computed, defineAsyncComponent, ref, watch } from "vue"
import { t } from "@/i18n"
import { bpmAt, clock, inForce, secondsAt } from "@/song/time"
import IconButton from "@/ui/IconButton.vue"
import { ask } from "@/ui/prompt"
import { openMenu } from "@/ui/menu"
import { commandItems, COMMANDS } from "./commands"
import { useStudio } from "./studio"
import { written } from "./timeline/markers"

const studio = useStudio()
const { song, player, prefs, kept, editor } = studio
const { tick, isPlaying } = player
const tempo = computed(() => +bpmAt(song.head.tempos, tick.value).toFixed(2))
const meter = computed(() => inForce(song.head.meters, tick.value)!)
const position = computed(() => song.bars.position(tick.value + 1))
const time = computed(() => clock(secondsAt(song.head.tempos, tick.value)))
const TAIL_SECONDS = 4
const SoundDialog = defineAsyncComponent(() => import("./recording/SoundDialog.vue"))
const showsSound = ref(false)
const { isRecording } = studio.recorder
const inputMenu = (event: MouseEvent) =>
  openMenu(event, [
    ...commandItems(studio, "keys", "capture"),
    { label: t("record.settings"), run: () => (showsSound.value = true) },
  ])

/** Changes the tempo or meter that is in force at the playhead. */
async function change(lane: "tempos" | "meters", shown: string) {
  const point = inForce<{ tick: number; ramp?: boolean }>(song.head[lane], tick.value)!
  const text = await ask(t(`lane.ask.${lane}`, { bar: song.bars.at(point.tick).number }), shown)
  if (text) editor.edit(written(lane, point.tick, text, point.ramp))
}

watch(tick, (now, before) => {
  const end = Math.max(song.end, ...(studio.auditioned.value?.sketches.map(({ end }) => end) ?? []))
  const isOver = (at: number) => secondsAt(song.head.tempos, at) > secondsAt(song.head.tempos, end) + TAIL_SECONDS
  const endsHere = isPlaying.value && end && now > end && !kept.loop.isOn && !prefs.metronome && !isRecording.value
  if (endsHere && isOver(now) && !isOver(before) && before > end) player.stop()
})
</script>

<template>
  <div class="row transport" role="group" :aria-label="t('panel.transport')">
    <IconButton :icon="Square" :label="t('command.stop')" keys="Shift+Space" @click="player.stop()" />
    <IconButton
      :icon="isPlaying ? Pause : Play"
      :label="t(isPlaying ? 'transport.pause' : 'transport.play')"
      keys="Space"
      class="primary play"
      @click="COMMANDS.play.run(studio)"
    />
    <IconButton
      :icon="Circle"
      :label="t('command.record')"
      keys="R"
      class="record"
      :pressed="isRecording"
      @click="studio.recorder.toggle()"
    />
    <IconButton :icon="ChevronDown" :label="t('record.more')" class="more" aria-haspopup="menu" @click="inputMenu" />
    <SoundDialog v-if="showsSound" @close="showsSound = false" />
    <div class="row display">
      <output aria-live="off" :aria-label="t('transport.position')" class="position">{{ position }}</output>
      <output aria-live="off" :aria-label="t('transport.time')" class="dim time">{{ time }}</output>
      <button :title="t('lane.tempos')" @click="change('tempos', `${tempo}`)">
        {{ tempo }} <span class="dim small unit">{{ t("transport.bpm") }}</span>
      </button>
      <button :title="t('lane.meters')" @click="change('meters', `${meter.numerator}/${meter.denominator}`)">
        {{ meter.numerator }}/{{ meter.denominator }}
      </button>
    </div>
    <IconButton
      :icon="Repeat"
      :label="t('command.loop')"
      keys="L"
      :pressed="kept.loop.isOn"
      @click="kept.loop.isOn = !kept.loop.isOn"
    />
    <IconButton
      :icon="Metronome"
      :label="t('command.metronome')"
      keys="K"
      :pressed="prefs.metronome"
      @click="COMMANDS.metronome.run(studio)"
    />
    <IconButton
      :icon="ArrowRightToLine"
      class="follow"
      :label="t('command.follow')"
      keys="F"
      :pressed="prefs.follow"
      @click="COMMANDS.follow.run(studio)"
    />
  </div>
</template>

<style scoped>
.transport {
  flex: none;
}
.transport .play {
  width: 38px;
}
.transport .record {
  color: var(--bad);
}
.record[aria-pressed="true"] :deep(svg) {
  fill: currentColor;
}
.transport .more {
  margin-left: -4px;
  padding: 0 2px;
}
.display {
  gap: 0;
  margin: 0 4px;
  padding-left: 10px;
  border: var(--edge);
  border-radius: 8px;
  background: var(--back);
}
.display button {
  padding: 0 8px;
  gap: 4px;
}
.position {
  width: 68px;
  font-size: 15px;
  font-weight: 600;
  contain: layout paint;
}
.time {
  width: 50px;
  contain: layout paint;
}
@media (max-width: 760px) {
  .unit,
  .time,
  .follow {
    display: none;
  }
  .position {
    width: 54px;
  }
  .display {
    margin: 0;
  }
  .display button {
    padding: 0 5px;
  }
  .transport {
    gap: 2px;
  }
}
</style>
