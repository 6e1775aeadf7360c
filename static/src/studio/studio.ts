import { useJob } from "@/api/jobs"
import { toast } from "@/ui/toasts"
import { usePlugins } from "./rack/plugins"
import { openRecorder } from "./recording/recorder"
import { computed, inject, ref, shallowRef, watch, type InjectionKey } from "vue"
import { api, data, insist, type Schemas } from "@/api/client"
import { Player } from "@/audio/player"
import { deckFor } from "@/audio/stage"
import { download } from "@/files/addresses"
import { Editor } from "@/song/editor"
import { playedOn } from "@/song/played"
import { newRecords, writtenNotes, type Patch } from "@/song/song"
import { QUARTER } from "@/song/time"
import { stored } from "@/ui/stored"
import { Viewport } from "./surface/viewport"

export type Panel = "notes" | "mixer" | "rack" | "listen"
export type Tool = "draw" | "select" | "paint" | "erase"
export type Catalog = Schemas["Catalog"]

const NONE: ReadonlySet<number> = new Set()

/** Everything that the parts of the Studio share. Of this, only the song is on the server. */
export function openStudio(projectId: number) {
  const editor = new Editor(projectId)
  const player = new Player(projectId)
  const { song } = editor
  const kept = stored(`studio.${projectId}`, {
    trackId: 0,
    timeline: { start: 0, scale: 0 },
    roll: { start: 0, scale: 0, top: 0, keyHeight: 14 },
    loop: { start: 0, end: 16 * QUARTER, isOn: false },
    folded: [] as number[], // tracks whose automation is hidden
  }).value
  const prefs = stored("studio", {
    panel: "notes" as Panel,
    side: "chat" as "chat" | "history" | "",
    split: 0.5,
    tool: "draw" as Tool,
    clipGrid: "1/4",
    noteGrid: "1/16",
    follow: true,
    metronome: false,
    ghosts: true,
    scale: true,
    lane: -1, // velocity
    strength: 100,
    swing: 50,
  }).value
  const catalog = shallowRef<Catalog>()
  const chosenId = ref(kept.trackId || undefined)
  const track = computed(() => song.tables.tracks.get(chosenId.value!) ?? song.tracks.find(({ id }) => id > 0))
  const noteIds = shallowRef(NONE)
  const clipIds = shallowRef(NONE)
  /** Which selection the keyboard acts on. */
  const focus = ref<"clips" | "notes">("clips")
  /** What a narrow screen shows. */
  const pane = ref<"tracks" | "panel" | "side">("tracks")
  /** Raised to ask the piano roll to scroll to its notes. */
  const revealed = ref(0)
  const { auditioned } = deckFor(player)
  const recorder = openRecorder(editor, player, track, kept.loop)
  const roll = new Viewport(kept.roll)

  insist(() => data(api.GET("/api/projects/catalog"))).then((found) => (catalog.value = found))
  watch(
    () => track.value?.id,
    (id) => ([kept.trackId, noteIds.value] = [id ?? 0, NONE]),
    { flush: "sync" },
  )
  watch(kept.loop, ({ start, end, isOn }) => player.set({ type: "loop", range: isOn ? [start, end] : null }), {
    immediate: true,
  })
  watch(
    () => prefs.metronome,
    (on) => player.set({ type: "metronome", on }),
    { immediate: true },
  )
  player.onLoop = (range) =>
    void Object.assign(kept.loop, range ? { start: range[0], end: range[1], isOn: true } : { isOn: false })

  return {
    auditioned,
    recorder,
    freezing: useJob(({ state, report }) => toast(state === "done" ? report[0] : new Error(report[0]))),
    exporting: useJob(({ id, state, file_name, report }) => {
      if (file_name) download(`/api/jobs/${id}/file`)
      else if (state === "failed") toast(new Error(report[0]))
    }),
    plugins: usePlugins(player),
    heard: shallowRef<{ revision: number; report: Schemas["Report"] }>(),
    editor,
    song,
    player,
    kept,
    prefs,
    catalog,
    track,
    notes: computed(() => playedOn(song, track.value?.id ?? 0, "notes")),
    noteIds,
    clipIds,
    focus,
    pane,
    revealed,
    showsKeys: ref(false),
    timeline: new Viewport(kept.timeline),
    roll,
    /** The next drawn note is like the last one touched. */
    pen: { length: QUARTER / 2, velocity: 96 },
    choose: (trackId: number) => void (chosenId.value = trackId),
    /** Select what an edit made: its notes or its clips, whichever the keyboard acts on. */
    async selectNew(editing: Promise<Patch | undefined>) {
      const patch = await editing
      const ids = !patch ? [] : focus.value === "notes" ? writtenNotes(patch) : newRecords(patch, "clips")
      if (ids.length) (focus.value === "notes" ? noteIds : clipIds).value = new Set(ids)
    },
    async showNotes(start: number, end: number) {
      ;[prefs.panel, pane.value, focus.value] = ["notes", "panel", "notes"]
      await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))
      roll.fit(start, start + Math.min(Math.max(end - start, 8 * QUARTER), (roll.width.value / 28) * QUARTER))
      revealed.value++
    },
    close() {
      recorder.close()
      editor.close()
      player.close()
    },
  }
}

export type Studio = ReturnType<typeof openStudio>
export const STUDIO: InjectionKey<Studio> = Symbol()
export const useStudio = () => inject(STUDIO)!
