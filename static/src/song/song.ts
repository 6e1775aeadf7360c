import { decode } from "@msgpack/msgpack"
import { computed, shallowReactive } from "vue"
import { asRows, idsOf, merged, NO_ROWS, type RowKind, type Rows } from "./rows"
import { Bars } from "./time"
import type { Automation, Clip, Device, Head, Track } from "./types"

type Table = "head" | "tracks" | "clips" | "devices" | "automation"

export interface Patch {
  records: [table: Table, id: number, before: unknown, after: unknown][]
  rows: [kind: RowKind, track: number, clip: number, removed: Uint8Array, added: Uint8Array][]
}

const KIND_ORDER = { instrument: 0, audio: 0, bus: 1, master: 2 }
const table = <T>() => shallowReactive(new Map<number, T>())

function byTrack<T extends { id: number; track_id: number }>(parts: Map<number, T>, rank: (part: T) => number) {
  return computed(() =>
    Map.groupBy(
      [...parts.values()].sort((a, b) => rank(a) - rank(b) || a.id - b.id),
      (part) => part.track_id,
    ),
  )
}

/** The browser's copy of a song. It only ever applies the server's patches. */
export class Song {
  readonly tables = {
    head: table<Head>(),
    tracks: table<Track>(),
    clips: table<Clip>(),
    devices: table<Device>(),
    automation: table<Automation>(),
  }
  private content = { notes: table<Rows>(), events: table<Rows>() }
  private derived = {
    bars: computed(() => new Bars(this.head.meters)),
    tracks: computed(() =>
      [...this.tables.tracks.values()].sort(
        (a, b) => KIND_ORDER[a.kind] - KIND_ORDER[b.kind] || a.order - b.order || a.id - b.id,
      ),
    ),
    end: computed(() =>
      [...this.tables.clips.values()].reduce((end, clip) => Math.max(end, clip.start + clip.length), 0),
    ),
    clips: byTrack(this.tables.clips, (clip) => clip.start),
    devices: byTrack(this.tables.devices, (device) => device.order),
    automation: byTrack(this.tables.automation, () => 0),
  }

  get isLoaded() {
    return this.tables.head.has(0)
  }
  get head() {
    return this.tables.head.get(0)!
  }
  get bars() {
    return this.derived.bars.value
  }
  get tracks() {
    return this.derived.tracks.value
  }
  get end() {
    return this.derived.end.value
  }
  clipsOf = (trackId: number) => this.derived.clips.value.get(trackId) ?? []
  devicesOf = (trackId: number) => this.derived.devices.value.get(trackId) ?? []
  automationOf = (trackId: number) => this.derived.automation.value.get(trackId) ?? []
  rows = (kind: RowKind, clipId: number) => this.content[kind].get(clipId) ?? NO_ROWS

  clear() {
    for (const map of [...Object.values(this.tables), ...Object.values(this.content)]) map.clear()
  }

  apply(packed: Uint8Array): Patch {
    const patch = decode(packed) as Patch
    for (const [name, id, , after] of patch.records) {
      if (after) this.tables[name].set(id, after as never)
      else this.tables[name].delete(id)
    }
    for (const [kind, , clipId, removed, added] of patch.rows) {
      const rows = merged(this.rows(kind, clipId), asRows(added), new Set(idsOf(asRows(removed))))
      if (rows.length) this.content[kind].set(clipId, rows)
      else this.content[kind].delete(clipId)
    }
    return patch
  }
}

export const newRecords = (patch: Patch, name: Table) =>
  patch.records.filter(([table, , before]) => table === name && !before).map(([, id]) => id)

export const writtenNotes = (patch: Patch) =>
  patch.rows.flatMap(([kind, , , , added]) => (kind === "notes" ? idsOf(asRows(added)) : []))
