import { t } from "@/i18n"
import type { Clip } from "@/song/types"
import { openMenu } from "@/ui/menu"
import { ask } from "@/ui/prompt"
import { palette } from "@/ui/theme"
import { commandItems } from "../commands"
import { GRIDS } from "../grids"
import { drawGrid, drawMarquee } from "../surface/drawing"
import { selectionWith } from "../surface/edits"
import type { Context, Pointer, Scene } from "../surface/gesture"
import { automationLane } from "./automation"
import { fadeClip, moveClips, selectClips, snapped, trimClip } from "./clipGestures"
import { drawClip, fadeCorners, TITLE } from "./drawClip"
import type { Row, Timeline } from "./layout"

const CURSORS = {
  body: "default",
  start: "ew-resize",
  end: "ew-resize",
  loop: "alias",
  fade_in: "crosshair",
  fade_out: "crosshair",
}

export function tracksScene(timeline: Timeline, scrollY: Scene["scrollY"]): Scene {
  const { song, view, editor, clipIds, scroll } = timeline

  function laneAt(at: Pointer) {
    const row = timeline.rowAt(at.y)
    return row?.lane && automationLane(timeline, row, row.lane)
  }

  function partAt(clip: Clip, at: Pointer): keyof typeof CURSORS {
    const down = at.y + scroll.value - timeline.rowAt(at.y)!.top - 1
    const edge = Math.min(7, (clip.length * view.scale) / 4)
    const corner =
      clip.audio && down >= TITLE && down < TITLE + 10
        ? fadeCorners(song, clip).findIndex((tick) => Math.abs(view.x(tick) - at.x) < 8)
        : -1
    if (corner >= 0) return corner ? "fade_out" : "fade_in"
    if (view.x(clip.start + clip.length) - at.x < edge) return down < TITLE ? "loop" : "end"
    return at.x - view.x(clip.start) < edge ? "start" : "body"
  }

  function select(at: Pointer) {
    const [row, clip] = [timeline.rowAt(at.y), timeline.clipAt(at)]
    timeline.focus.value = "clips"
    if (row) timeline.choose(row.track.id)
    if (clip) clipIds.value = selectionWith(clipIds.value, clip.id, at)
    return clip
  }

  function drawRow(context: Context, row: Row) {
    const { ticks = 0, trackId, isCopy, changed } = timeline.clipPreview.value ?? {}
    const isMoving = (clip: Clip) => timeline.clipPreview.value?.ticks !== undefined && clipIds.value.has(clip.id)
    const draw = (clip: Clip, shift = 0) =>
      drawClip(context, timeline, clip, row.track, row.top - scroll.value + 1, row.height - 3, shift)
    for (const clip of song.clipsOf(row.track.id))
      if (isCopy || !isMoving(clip)) draw(changed?.id === clip.id ? changed : clip)
    for (const id of clipIds.value) {
      const clip = song.tables.clips.get(id)
      if (clip && isMoving(clip) && (trackId ?? clip.track_id) === row.track.id) draw(clip, ticks)
    }
  }

  async function rename(clip: Clip) {
    const name = await ask(t("clip.name"), clip.name)
    if (name) editor.edit({ op: "update_clip", clip_id: clip.id, name })
  }

  async function setGain(clip: Clip) {
    const gain = parseFloat((await ask(t("clip.gain"), String(clip.audio!.gain))) ?? "")
    if (!isNaN(gain)) editor.edit({ op: "update_clip", clip_id: clip.id, gain })
  }

  return {
    scrollY,
    cursor(at) {
      const clip = timeline.clipAt(at)
      return laneAt(at)?.cursor(at) ?? (clip ? CURSORS[partAt(clip, at)] : "")
    },
    press(from) {
      const clip = select(from)
      if (!clip) return laneAt(from)?.press(from) ?? (from.isTouch ? undefined : selectClips(timeline, from))
      const part = partAt(clip, from)
      if (part === "body") return clipIds.value.has(clip.id) ? moveClips(timeline, clip, from) : undefined
      if (part === "fade_in" || part === "fade_out") return fadeClip(timeline, clip, part)
      return trimClip(timeline, clip, part === "start" ? part : "end", part === "loop")
    },
    async doubleClick(at) {
      const row = timeline.rowAt(at.y)
      if (row?.track.kind !== "instrument" || row.lane) return
      const bar = song.bars.at(view.tick(at.x))
      const next = song.clipsOf(row.track.id).find(({ start }) => start > bar.start)?.start ?? Infinity
      const clip = timeline.clipAt(at) ?? {
        start: bar.start,
        length: Math.min(4 * (bar.end - bar.start), next - bar.start),
      }
      if (!("id" in clip)) await timeline.selectNew(editor.edit({ op: "add_clip", track_id: row.track.id, ...clip }))
      timeline.showNotes(clip.start, clip.start + clip.length)
    },
    menu(at, event) {
      const clip = select({ ...at, shift: false })
      if (laneAt(at)) return laneAt(at)!.menu(at, event)
      const tick = snapped(timeline, view.tick(at.x), at)
      if (!clip)
        return openMenu(event, [
          {
            label: t("clip.pasteHere"),
            run: () => (timeline.player.seek(tick), commandItems(timeline, "paste")[0].run()),
          },
          ...commandItems(timeline, "selectAll"),
        ])
      openMenu(event, [
        ...commandItems(timeline, "cut", "copy", "duplicate", "remove"),
        null,
        { label: t("clip.splitHere"), run: () => editor.edit({ op: "split_clips", ids: [...clipIds.value], tick }) },
        ...commandItems(timeline, "join", "muteClips"),
        {
          label: t("clip.looped"),
          checked: !!clip.loop,
          run: () => editor.edit({ op: "update_clip", clip_id: clip.id, looped: !clip.loop }),
        },
        { label: t("action.rename"), run: () => rename(clip) },
        !!clip.audio && { label: t("clip.gain"), run: () => setGain(clip) },
      ])
    },
    draw(context, width, height) {
      const colors = palette.value
      const rows = timeline.rows.value.filter(
        (row) => row.top - scroll.value < height && row.top + row.height > scroll.value,
      )
      context.fillStyle = colors.back
      context.fillRect(0, 0, width, height)
      for (const row of rows) {
        context.fillStyle = row.lane ? colors.sunken : colors.panel
        if (row.lane || row.track === timeline.track.value)
          context.fillRect(0, row.top - scroll.value, width, row.height)
      }
      drawGrid(context, view, song.bars, GRIDS[timeline.prefs.clipGrid], height)
      for (const row of rows) {
        context.fillStyle = colors.line
        context.fillRect(0, row.top + row.height - scroll.value - 1, width, 1)
        if (row.lane) automationLane(timeline, row, row.lane)?.draw(context)
        else drawRow(context, row)
      }
      drawMarquee(context, timeline.marquee.value)
    },
  }
}
