import { inject, ref, type Component, type InjectionKey, type Ref } from "vue"
import type { Schemas } from "@/api/client"
import { t } from "@/i18n"
import { ID, LENGTH, SIZE, START } from "@/song/rows"
import type { Studio } from "@/studio/studio"

/** The chat outlives a Studio, as the agent may open another song. */
export const BESIDE: InjectionKey<Ref<Studio | undefined>> = Symbol()
export const useStudioBeside = () => inject(BESIDE, ref())

/** The button that pins a part of a chat, on a page that can. */
export const PINNER: InjectionKey<Component | undefined> = Symbol()

const MOST_NOTES = 1000

function around(items: { start: number; length: number }[]) {
  return {
    start: items.reduce((first, { start }) => Math.min(first, start), Infinity),
    end: items.reduce((last, { start, length }) => Math.max(last, start + length), 0),
  }
}

/** The selected notes or clips; failing that, the chosen track, within the loop if that is on. */
export function selectionOf(studio: Studio): Schemas["Picked"] | undefined {
  const { song, track, notes, noteIds, clipIds, focus, kept } = studio
  if (!song.isLoaded || !track.value) return
  const track_ids = [track.value.id]
  const picked = []
  if (focus.value === "notes" && noteIds.value.size)
    for (let at = 0, { rows } = notes.value; at < rows.length; at += SIZE)
      if (noteIds.value.has(rows[at + ID]))
        picked.push({ id: rows[at + ID], start: rows[at + START], length: rows[at + LENGTH] })
  if (picked.length) return { track_ids, ...around(picked), note_ids: picked.slice(0, MOST_NOTES).map(({ id }) => id) }
  const clips = [...clipIds.value].flatMap((id) => song.tables.clips.get(id) ?? [])
  if (clips.length) return { track_ids: [...new Set(clips.map(({ track_id }) => track_id))], ...around(clips) }
  return kept.loop.isOn ? { track_ids, start: kept.loop.start, end: kept.loop.end } : { track_ids }
}

export const describeBars = ([first, last]: number[]) => t(first === last ? "card.bar" : "card.bars", { first, last })
export const captionOf = ({ name, end, bars }: Schemas["Sketch"]) =>
  `${name} · ${end ? describeBars(bars) : t("candidate.mix")}`
