import type { Edit } from "@/song/types"
import type { Played } from "./midi"

export interface Moment {
  played: Played
  /** Counts on through a loop's passes, so that lengths are right. */
  tick: number
}

/** Pairs keys going down with their lifts, and hands out what is complete as edits. */
export class Phrase {
  private held = new Map<number, { start: number; velocity: number }>()
  private notes: { start: number; length: number; pitch: number; velocity: number; articulation: "normal" }[] = []
  private events: { start: number; lane: number; value: number }[] = []

  constructor(
    private trackId: number,
    private placeOf = (tick: number) => tick,
  ) {}

  add({ played, tick }: Moment) {
    if (played.type === "control")
      return void this.events.push({ start: this.place(tick), lane: played.lane, value: played.value })
    const down = this.held.get(played.key)
    if (down) {
      const length = Math.max(1, Math.round(tick - down.start))
      this.notes.push({ ...down, start: this.place(down.start), length, pitch: played.key, articulation: "normal" })
      this.held.delete(played.key)
    }
    if (played.velocity) this.held.set(played.key, { start: tick, velocity: played.velocity })
  }

  liftAll(tick: number) {
    for (const key of this.held.keys()) this.add({ played: { type: "note", key, velocity: 0 }, tick })
  }

  take(): Edit[] {
    const [notes, events, track_id] = [this.notes.splice(0), this.events.splice(0), this.trackId]
    return [
      ...(notes.length ? [{ op: "add_notes" as const, track_id, notes }] : []),
      ...(events.length ? [{ op: "add_events" as const, track_id, events }] : []),
    ]
  }

  private place = (tick: number) => Math.max(0, Math.round(this.placeOf(tick)))
}
