import type { Schemas } from "@/api/client"

export type Head = Schemas["Head"]
export type Track = Schemas["Track"]
export type Clip = Omit<Schemas["Clip"], "audio"> & { audio: Required<Schemas["Audio"]> | null }
export type Device = Schemas["Device"]
export type Point = Required<Schemas["Point"]>
export type Automation = Omit<Schemas["Automation"], "points"> & { points: Point[] }
export type Instrument = NonNullable<Track["instrument"]>
export type Edit = Schemas["Edits"]["edits"][number]

export const MASTER = 0
export const isDrums = (track?: Track) => track?.instrument?.kind === "sampler" && track.instrument.bank === 128
