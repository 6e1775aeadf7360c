import { computed, reactive, ref, watch, type Ref } from "vue"
import { api, data } from "@/api/client"
import type { Player } from "@/audio/player"
import { t } from "@/i18n"
import type { Editor } from "@/song/editor"
import { bpmAt, inForce, QUARTER } from "@/song/time"
import type { Track } from "@/song/types"
import { stored } from "@/ui/stored"
import { toast } from "@/ui/toasts"
import { listenToMidi, type Played } from "./midi"
import { recordNotes } from "./noteTake"
import { Phrase } from "./phrase"

type Loop = { start: number; end: number; isOn: boolean }
const [PAUSE_MS, REMEMBERED] = [5000, 20_000]

/** Playing and recording from keyboards and microphones. They go to the armed track, or else to the chosen one. */
export function openRecorder(editor: Editor, player: Player, chosen: Ref<Track | undefined>, loop: Loop) {
  const { song } = editor
  const prefs = stored("recording", {
    countIn: 1,
    takes: false,
    midi: false,
    keys: false,
    octave: 4,
    microphone: "",
    sides: "left" as "left" | "right" | "both",
    lateMs: 0,
  }).value
  const [armedId, isRecording, down] = [ref<number>(), ref(false), reactive(new Map<number, number>())]
  const track = computed(() => song.tables.tracks.get(armedId.value!) ?? chosen.value)
  /** What was played since the last long pause. `tick` is null for what was played while the song stood still. */
  let recent: { played: Played; time: number; tick: number | null }[] = []
  let take: { hear?(played: Played, tick: number): void; stop(): unknown } | undefined

  function note(played: Played, time: number, tick = player.tickAt(time)) {
    if ((time - (recent.at(-1)?.time ?? 0) > PAUSE_MS && !down.size) || recent.length > REMEMBERED) recent = []
    if (!take) recent.push({ played, time, tick: player.isPlaying.value ? tick : null })
    if (played.type === "note" && played.velocity) down.set(played.key, track.value?.id ?? 0)
    else if (played.type === "note") down.delete(played.key)
    take?.hear?.(played, tick)
  }

  function play(played: Played, time = performance.now()) {
    const held = played.type === "note" && !played.velocity && down.get(played.key)
    player.send({ ...played, track: held || (track.value?.id ?? 0) })
    note(played, time)
  }

  async function start() {
    const [to, tick] = [track.value, Math.round(player.tick.value)]
    if (!to || to.id <= 0 || to.frozen) return toast(new Error(t("record.noTrack")))
    const range: [number, number] | null = loop.isOn && tick < loop.end ? [loop.start, loop.end] : null
    let ticket = ""
    if (to.kind === "audio") {
      player.pause()
      const body = { track: to.id, start: tick, loop: range, sides: prefs.sides }
      ticket = await data(api.POST("/api/projects/{id}/takes", { params: editor.params, body }))
      const { recordInput } = await import("@/audio/microphone")
      take = {
        stop: player.output.value.card
          ? () => {}
          : await recordInput(player, ticket, tick, prefs.microphone, prefs.lateMs),
      }
    } else take = recordNotes(editor, player, to.id, range, prefs.takes)
    ;[isRecording.value, armedId.value] = [true, to.id]
    if (player.isPlaying.value) return
    const { numerator, denominator } = inForce(song.head.meters, tick)!
    const dotted = denominator >= 8 && numerator > 3 && numerator % 3 === 0 ? 3 : 1
    const pulse = (((60 / bpmAt(song.head.tempos, tick)) * 4) / denominator) * dotted
    player.tick.value = tick
    player.play({ count: (prefs.countIn * numerator) / dotted, pulse, take: ticket })
  }

  function stop() {
    const ended = take
    ;[take, isRecording.value] = [undefined, false]
    ended?.stop()
  }

  /** Writes the last phrase where it was played or, if the song stood still, from the playhead's bar on. */
  function capture() {
    const first = recent.find(({ played }) => played.type === "note" && played.velocity)
    if (!first || !track.value?.instrument) return toast(t("record.nothing"))
    const [phrase, bar] = [new Phrase(track.value.id), song.bars.at(player.tick.value).start]
    const perMs = (bpmAt(song.head.tempos, bar) * QUARTER) / 60_000
    const moments = recent.map(({ played, time, tick }) => ({
      played,
      tick: tick ?? bar + Math.max(0, time - first.time) * perMs,
    }))
    moments.forEach((moment) => phrase.add(moment))
    phrase.liftAll(moments.at(-1)!.tick + QUARTER / 4)
    recent = []
    return editor.edit(...phrase.take())
  }

  player.onMidi = (played, tick) => note(played, performance.now(), tick)
  player.onRestart = stop
  watch(
    () => track.value?.id,
    (id) => player.set({ type: "arm", track: id ?? null }),
    { immediate: true },
  )
  watch(
    () => prefs.keys || prefs.midi,
    (isOn) => player.hurry(isOn),
    { immediate: true },
  )
  const unwatch = watch(
    () => prefs.midi,
    (isOn, _, onCleanup) => {
      const listening = new AbortController()
      onCleanup(() => listening.abort())
      if (isOn)
        listenToMidi(play, listening.signal).catch(() => ((prefs.midi = false), toast(new Error(t("record.noMidi")))))
    },
    { immediate: true },
  )

  return {
    prefs,
    armedId,
    isRecording,
    down,
    play,
    capture,
    toggle: () => (take ? player.pause() : start()),
    close: () => (unwatch(), stop()),
  }
}
