import { secondsAt } from "@/song/time"
import type { Clip, Edit } from "@/song/types"
import { clamp } from "@/ui/drag"
import { GRIDS } from "../grids"
import { nothing, previewing } from "../surface/edits"
import { boxOf, type Gesture, type Pointer } from "../surface/gesture"
import { secondsPerTick } from "./drawClip"
import type { Timeline } from "./layout"

/** Ctrl sets snapping aside. */
export const snapped = ({ song, prefs }: Timeline, tick: number, at: Pointer, down = false) =>
  Math.round(song.bars.snap(tick, at.ctrl ? 1 : GRIDS[prefs.clipGrid], down))

export function moveClips(timeline: Timeline, clip: Clip, from: Pointer): Gesture {
  const { song, view, editor, clipIds } = timeline
  const clips = [...clipIds.value].flatMap((id) => song.tables.clips.get(id) ?? [])
  const earliest = Math.min(...clips.map(({ start }) => start))
  const grabbed = view.tick(from.x) - clip.start
  const home = clips.every(({ track_id }) => track_id === clip.track_id) && song.tables.tracks.get(clip.track_id)
  return previewing(
    timeline.clipPreview,
    (to) => {
      const track = timeline.rowAt(to.y)?.track
      const ticks = Math.max(-earliest, snapped(timeline, view.tick(to.x) - grabbed, to) - clip.start)
      return { ticks, trackId: home && track?.kind === home.kind ? track.id : undefined, isCopy: to.alt }
    },
    ({ ticks, trackId, isCopy }) =>
      (ticks !== 0 || (trackId ?? clip.track_id) !== clip.track_id) &&
      timeline.selectNew(
        editor.edit({ op: "move_clips", ids: clips.map(({ id }) => id), ticks, track_id: trackId, duplicate: isCopy }),
      ),
    () => from.shift || (clipIds.value = new Set([clip.id])),
  )
}

/** With `repeats`, the end of a clip that does not loop yet draws it out as a loop. */
export function trimClip(timeline: Timeline, clip: Clip, edge: "start" | "end", repeats: boolean): Gesture {
  const { song, view, editor } = timeline
  const end = clip.start + clip.length
  const loop = clip.loop ?? (repeats ? { local_start: clip.offset, length: clip.length } : null)
  return previewing(
    timeline.clipPreview,
    (to) => {
      const tick = snapped(timeline, view.tick(to.x), to)
      if (edge === "end")
        return {
          changed:
            tick > clip.start ? { ...clip, loop, length: tick - clip.start } : timeline.clipPreview.value?.changed,
        }
      if (tick >= end) return { changed: timeline.clipPreview.value?.changed }
      const moved = secondsAt(song.head.tempos, tick) - secondsAt(song.head.tempos, clip.start)
      const content =
        clip.audio && !loop
          ? { audio: { ...clip.audio, offset: clip.audio.offset + moved } }
          : { offset: clip.offset + tick - clip.start }
      return { changed: { ...clip, ...content, start: tick, length: end - tick } }
    },
    ({ changed = clip }) => {
      const looping: Edit[] =
        loop && !clip.loop && changed.length > clip.length
          ? [{ op: "update_clip", clip_id: clip.id, looped: true }]
          : []
      return editor.edit(...looping, {
        op: "trim_clip",
        clip_id: clip.id,
        start: changed.start,
        end: changed.start + changed.length,
      })
    },
    nothing,
  )
}

export function fadeClip(timeline: Timeline, clip: Clip, fade: "fade_in" | "fade_out"): Gesture {
  return previewing(
    timeline.clipPreview,
    (to) => {
      const inside = clamp(timeline.view.tick(to.x) - clip.start, 0, clip.length)
      const seconds = (fade === "fade_in" ? inside : clip.length - inside) * secondsPerTick(timeline.song, clip)
      return { changed: { ...clip, audio: { ...clip.audio!, [fade]: seconds } } }
    },
    ({ changed }) => timeline.editor.edit({ op: "update_clip", clip_id: clip.id, [fade]: changed!.audio![fade] }),
    nothing,
  )
}

export function selectClips(timeline: Timeline, from: Pointer): Gesture {
  const { song, view, clipIds, scroll } = timeline
  const [kept, anchor] = [from.shift ? [...clipIds.value] : [], view.tick(from.x)]
  clipIds.value = new Set(kept)
  return previewing(
    timeline.marquee,
    (to) => {
      const box = boxOf({ ...from, x: view.x(anchor) }, to)
      const rows = timeline.rows.value.filter(
        (row) => !row.lane && row.top - scroll.value < box.bottom && row.top + row.height - scroll.value > box.top,
      )
      const clips = rows
        .flatMap((row) => song.clipsOf(row.track.id))
        .filter((clip) => view.x(clip.start) < box.right && view.x(clip.start + clip.length) > box.left)
      clipIds.value = new Set([...kept, ...clips.map(({ id }) => id)])
      return box
    },
    () => false,
    () => timeline.player.isPlaying.value || timeline.player.seek(snapped(timeline, anchor, from)),
  )
}
