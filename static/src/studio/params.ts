import type { Schemas } from "@/api/client"
import { t, te } from "@/i18n"
import type { Automation, Device, Edit, Track } from "@/song/types"
import { clamp } from "@/ui/drag"
import type { Studio } from "./studio"

/** A plugin's has `marks`: how it shows evenly spaced values. */
export type Param = Schemas["Param"] & { marks?: string[]; isStepped?: boolean }

/** One number of the song that a control or an automation lane sets. */
export interface Target {
  param: Param
  value: number
  name: string
  /** With its device, for where that is not plain to see. */
  fullName: string
  address: Pick<Automation, "track_id" | "device_id" | "param">
  edit(value: number): Edit
}

const SILENCE = -96
const GAIN: Param = { name: "gain", unit: "dB", low: SILENCE, high: 12, default: 0, scale: "linear", choices: [] }
const PAN: Param = { name: "pan", unit: "pan", low: -1, high: 1, default: 0, scale: "linear", choices: [] }
const FADER_LAW = 60 // dB for each tenfold of a fader's travel

const isFader = (param: Param) => param.low === SILENCE

/** How far along its control a value lies, from 0 to 1. */
export function toShare(param: Param, value: number): number {
  const { low, high } = param
  if (isFader(param)) return value <= low ? 0 : Math.min(1, 10 ** ((value - high) / FADER_LAW))
  return clamp(
    param.scale === "log" ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low),
    0,
    1,
  )
}

export function fromShare(param: Param, share: number): number {
  const { low, high } = param
  share = clamp(share, 0, 1)
  if (param.marks) {
    const steps = param.isStepped ? param.marks.length - 1 : 1000
    return Math.round(share * steps) / steps
  }
  const value = isFader(param)
    ? high + FADER_LAW * Math.log10(share)
    : param.scale === "log"
      ? low * (high / low) ** share
      : low + share * (high - low)
  const digits = param.scale === "steps" || param.unit === "%" ? 0 : param.unit === "dB" ? 1 : 2
  return clamp(+(param.scale === "log" ? value.toPrecision(3) : value.toFixed(digits)), low, high)
}

export const choiceName = (choice: string) => (te(`choice.${choice}`) ? t(`choice.${choice}`) : choice)

/** Between two marks that are numbers in one unit, the number between them. */
function marked(marks: string[], value: number): string {
  const at = value * (marks.length - 1)
  const [low, high] = [Math.floor(at), Math.ceil(at)].map((index) => /^(-?[\d.]+)(.*)$/.exec(marks[index]))
  if (!low || low[2] !== high?.[2]) return marks[Math.round(at)]
  return `${+(+low[1] + (+high[1] - +low[1]) * (at % 1)).toPrecision(3)}${low[2]}`.replace(/^-?[\d.]+e-\d+/, "0")
}

export function format(param: Param, value: number): string {
  const { unit } = param
  if (param.marks) return `${marked(param.marks, value)} ${unit}`.trim()
  if (param.choices.length) return choiceName(param.choices[Math.round(value)])
  if (unit === "pan")
    return value
      ? t(value < 0 ? "param.left" : "param.right", { n: Math.round(Math.abs(value) * 100) })
      : t("param.centre")
  if (unit === "dB") return `${value <= SILENCE ? "-∞" : (value > 0 ? "+" : "") + value.toFixed(1)} dB`
  if (value >= 1000 && (unit === "Hz" || unit === "ms"))
    return `${+(value / 1000).toPrecision(3)} ${unit === "Hz" ? "kHz" : "s"}`
  return `${+value.toPrecision(3)}${unit.length > 1 || unit === "s" ? " " : ""}${unit}`
}

export const paramName = (name: string) => (te(`param.${name}`) ? t(`param.${name}`) : name)
export const effectName = (name: string) => (te(`effect.${name}`) ? t(`effect.${name}`) : name)

export function stripTarget(track: Track, param: "gain" | "pan"): Target {
  const name = t(param === "gain" ? "param.volume" : "param.pan")
  const track_id = track.id
  return {
    param: param === "gain" ? GAIN : PAN,
    value: track[param],
    name,
    fullName: name,
    address: { track_id, device_id: null, param },
    edit: (value) => ({ op: "update_track", track_id, [param]: value }),
  }
}

export function sendTarget({ song }: Studio, track: Track, bus_id: number): Target {
  const [name, send, track_id] = [song.tables.tracks.get(bus_id)?.name ?? "", track.sends[bus_id], track.id]
  return {
    param: { ...GAIN, high: 6, default: -12 },
    value: send?.gain ?? SILENCE,
    name,
    fullName: t("mixer.sendTo", { name }),
    address: { track_id, device_id: null, param: `send:${bus_id}` },
    edit: (gain) => ({ op: "set_send", track_id, bus_id, send: { gain, pre_fader: send?.pre_fader ?? false } }),
  }
}

export function deviceTargets({ catalog, plugins }: Studio, device: Device): Target[] {
  if (device.plugin) return plugins.targets(device.plugin, device.params, device.track_id, device.id)
  return (catalog.value?.effects.find(({ name }) => name === device.effect)?.params ?? []).map((param) => ({
    param,
    value: device.params[param.name] ?? param.default,
    name: paramName(param.name),
    fullName: `${effectName(device.effect)} · ${paramName(param.name)}`,
    address: { track_id: device.track_id, device_id: device.id, param: param.name },
    edit: (value) => ({ op: "update_device", device_id: device.id, params: { [param.name]: value } }),
  }))
}

export function synthTargets({ catalog, plugins }: Studio, { id: track_id, instrument }: Track): Target[] {
  if (instrument?.kind === "plugin") return plugins.targets(instrument.plugin, instrument.params, track_id, null)
  if (instrument?.kind !== "synth" || !catalog.value) return []
  const preset = catalog.value.presets[instrument.preset] ?? {}
  return catalog.value.synth.map((param) => ({
    param: { ...param, default: preset[param.name] ?? param.default },
    value: instrument.params[param.name] ?? preset[param.name] ?? param.default,
    name: paramName(param.name),
    fullName: `${t("rack.synth")} · ${paramName(param.name)}`,
    address: { track_id, device_id: null, param: param.name },
    edit: (value) => ({ op: "set_synth", track_id, params: { [param.name]: value } }),
  }))
}

export function targetOf(studio: Studio, { track_id, device_id, param }: Target["address"]): Target | undefined {
  const [track, device] = [studio.song.tables.tracks.get(track_id), studio.song.tables.devices.get(device_id ?? 0)]
  if (!track) return
  if (!device && (param === "gain" || param === "pan")) return stripTarget(track, param)
  if (param.startsWith("send:")) return sendTarget(studio, track, Number(param.slice(5)))
  return (device ? deviceTargets(studio, device) : synthTargets(studio, track)).find(
    (target) => target.param.name === param,
  )
}

export function laneOf({ song }: Studio, { address }: Target) {
  return song
    .automationOf(address.track_id)
    .find(({ device_id, param }) => device_id === address.device_id && param === address.param)
}

/** Shows the target's lane in the timeline, making it if need be. */
export function automate(studio: Studio, target: Target) {
  studio.kept.folded = studio.kept.folded.filter((id) => id !== target.address.track_id)
  studio.pane.value = "tracks"
  if (!laneOf(studio, target)) studio.editor.edit(target.edit(target.value), { op: "automate", ...target.address })
}
