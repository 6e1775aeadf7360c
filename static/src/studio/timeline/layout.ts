import { computed, ref } from "vue"
import type { Automation, Clip, Point, Track } from "@/song/types"
import { newPreview } from "../surface/edits"
import type { Box, Pointer } from "../surface/gesture"
import type { Studio } from "../studio"

export interface Row {
  track: Track
  lane?: Automation
  top: number
  height: number
}

export interface ClipPreview {
  ticks?: number
  trackId?: number
  isCopy?: boolean
  /** One clip as it would be after a trim or a fade. */
  changed?: Clip
}

const HEIGHTS = { instrument: 50, audio: 50, bus: 30, master: 30, lane: 56 }

/** Where the timeline's rows lie, and what its gestures are showing. */
export function layOut(studio: Studio) {
  const { song, kept, timeline: view } = studio
  const scroll = ref(0)
  const rows = computed(() => {
    let top = 0
    const row = (track: Track, height: number, lane?: Automation): Row => ({
      track,
      lane,
      height,
      top: (top += height) - height,
    })
    return song.tracks.flatMap((track) => [
      row(track, HEIGHTS[track.kind]),
      ...(kept.folded.includes(track.id) ? [] : song.automationOf(track.id)).map((lane) =>
        row(track, HEIGHTS.lane, lane),
      ),
    ])
  })
  const rowAt = (y: number) => rows.value.find((row) => y + scroll.value < row.top + row.height)

  function clipAt(at: Pointer): Clip | undefined {
    const row = rowAt(at.y)
    const tick = view.tick(at.x)
    return row && !row.lane
      ? song.clipsOf(row.track.id).findLast((clip) => clip.start <= tick && tick < clip.start + clip.length)
      : undefined
  }

  return {
    ...studio,
    view,
    scroll,
    rows,
    rowAt,
    clipAt,
    clipPreview: newPreview<ClipPreview>(),
    lanePreview: newPreview<{ id: number; points: Point[] }>(),
    marquee: newPreview<Box>(),
  }
}

export type Timeline = ReturnType<typeof layOut>
