import { toast } from "@/ui/toasts"
import { api, data } from "@/api/client"
import { t } from "@/i18n"
import { newRecords } from "@/song/song"
import { MASTER, type Instrument, type Track } from "@/song/types"
import { openMenu } from "@/ui/menu"
import { ask, pickFile } from "@/ui/prompt"
import { automate, stripTarget } from "./params"
import type { Studio } from "./studio"
import { bringIn } from "./timeline/dropping"

export const trackName = (track: Track) => (track.id === MASTER ? t("track.master") : track.name)

export async function addTrack(
  studio: Studio,
  kind: "instrument" | "audio" | "bus",
  instrument?: Instrument,
  name?: string,
) {
  const patch = await studio.editor.edit({ op: "add_track", kind, instrument, name })
  if (patch) studio.choose(newRecords(patch, "tracks")[0])
}

export function openAddMenu(studio: Studio, event: MouseEvent) {
  const start = studio.song.bars.at(studio.player.tick.value).start
  openMenu(event, [
    { label: t("track.addInstrument"), run: () => addTrack(studio, "instrument") },
    {
      label: t("track.addDrums"),
      run: () =>
        addTrack(studio, "instrument", { kind: "sampler", bank: 128, program: 0, soundfont: null }, t("track.drums")),
    },
    { label: t("track.addAudio"), run: () => addTrack(studio, "audio") },
    { label: t("track.addBus"), run: () => addTrack(studio, "bus") },
    null,
    {
      label: t("track.addFile"),
      run: () =>
        pickFile("audio/*,.mid,.midi,.kar,.rmi,.sf2,.sf3").then(
          (file) => file && bringIn(studio, file, start, studio.track.value),
        ),
    },
  ])
}

export async function renameTrack({ editor }: Studio, track: Track) {
  const name = track.id !== MASTER && (await ask(t("track.name"), track.name))
  if (name) editor.edit({ op: "update_track", track_id: track.id, name })
}

/** An order that puts one item in the place of another. */
export function orderAt<T extends { order: number }>(items: T[], moved: T, target: T): number {
  const direction = Math.sign(items.indexOf(target) - items.indexOf(moved))
  return (target.order + (items[items.indexOf(target) + direction]?.order ?? target.order + 2 * direction)) / 2
}

const peers = ({ song }: Studio, track: Track) => song.tracks.filter(({ id }) => Math.sign(id) === Math.sign(track.id))

export function moveTrack(studio: Studio, track: Track, target: Track) {
  const tracks = peers(studio, track)
  const order = orderAt(tracks, track, tracks.includes(target) ? target : tracks.at(target.id > 0 ? 0 : -1)!)
  return studio.editor.edit({ op: "update_track", track_id: track.id, order })
}

async function freeze({ editor, freezing }: Studio, { id: track_id, frozen }: Track) {
  if (frozen) return editor.edit({ op: "freeze", track_id, audio: null })
  const params = { path: { id: editor.id, track: track_id } }
  freezing.follow(await data(api.POST("/api/projects/{id}/tracks/{track}/freeze", { params })))
  toast(t("track.freezing"))
}

export function openTrackMenu(studio: Studio, track: Track, event: MouseEvent) {
  const { editor, kept, song } = studio
  const [track_id, tracks, isOwn] = [track.id, peers(studio, track), track.id !== MASTER]
  const move = (name: string, by: number) => {
    const target = tracks[tracks.indexOf(track) + by]
    return isOwn && { label: t(name), disabled: !target, run: () => moveTrack(studio, track, target) }
  }
  const colors = () =>
    studio.catalog.value!.colors.map((color, index) => ({
      label: t(`color.${index}`),
      color,
      run: () => editor.edit({ op: "update_track", track_id, color }),
    }))
  const isFolded = kept.folded.includes(track_id)
  const place = {
    currentTarget: event.currentTarget,
    type: event.type,
    clientX: event.clientX,
    clientY: event.clientY,
    preventDefault() {},
    stopPropagation() {},
  }
  openMenu(event, [
    {
      label: t(track.instrument ? "track.sound" : "track.effects"),
      run: () => ([studio.prefs.panel, studio.pane.value] = ["rack", "panel"]),
    },
    isOwn && { label: t("action.rename"), run: () => renameTrack(studio, track) },
    isOwn && { label: t("track.color"), color: track.color, run: () => openMenu(place as MouseEvent, colors()) },
    move("track.up", -1),
    move("track.down", 1),
    null,
    ...(["gain", "pan"] as const)
      .map((name) => stripTarget(track, name))
      .map((target) => ({
        label: t("automation.automate", { name: target.name }),
        run: () => automate(studio, target),
      })),
    song.automationOf(track_id).length > 0 && {
      label: t("automation.show"),
      checked: !isFolded,
      run: () => (kept.folded = isFolded ? kept.folded.filter((id) => id !== track_id) : [...kept.folded, track_id]),
    },
    null,
    track_id > 0 && { label: t("track.frozen"), checked: !!track.frozen, run: () => freeze(studio, track) },
    {
      label: t("track.locked"),
      checked: track.locked,
      run: () => editor.edit({ op: "update_track", track_id, locked: !track.locked }),
    },
    isOwn && { label: t("command.remove"), run: () => editor.edit({ op: "remove_track", track_id }) },
  ])
}
