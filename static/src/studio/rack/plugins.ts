import { computed, shallowRef, watch } from "vue"
import { api, data, type Schemas } from "@/api/client"
import type { Player } from "@/audio/player"
import { t } from "@/i18n"
import type { Edit } from "@/song/types"
import type { Target } from "../params"

export type Plugin = Schemas["Plugin"]
export type Installed = Schemas["PluginOut"]

export const named = ({ format, name, vendor, version, id }: Installed) =>
  ({ format, name, vendor, version, id, state: null }) as Plugin

/** The plugins of the host that plays. */
export function usePlugins(player: Player) {
  const installed = shallowRef<Installed[]>([])
  watch(player.joined, async (host) => {
    installed.value = host?.id
      ? await data(api.GET("/api/hosts/{id}/plugins", { params: { path: { id: host.id } } }))
      : []
  })
  const slotAt = (track: number, device: number) =>
    player.plugins.value.find(({ place }) => place[0] === track && place[1] === device)

  function targets(
    plugin: Plugin,
    given: Record<string, number>,
    track_id: number,
    device_id: number | null,
  ): Target[] {
    const values = slotAt(track_id, device_id ?? 0)?.values ?? []
    const own =
      installed.value.find(({ id }) => id && id === plugin.id) ??
      installed.value.find(({ name }) => name === plugin.name)
    const edit = (params: Record<string, number>): Edit =>
      device_id ? { op: "update_device", device_id, params } : { op: "set_synth", track_id, params }
    const missing = Object.keys(given).map((name) => ({
      name,
      label: name.slice(1),
      unit: "",
      default: 0,
      is_stepped: false,
      marks: ["0", "1"],
    }))
    return (own?.params ?? missing).map(({ name, label, ...param }, index) => ({
      param: {
        name,
        unit: param.unit,
        low: 0,
        high: 1,
        default: param.default,
        scale: "linear",
        choices: [],
        marks: param.marks,
        isStepped: param.is_stepped,
      },
      value: given[name] ?? given[`@#${index}`] ?? values[index] ?? param.default,
      name: label || t("rack.plugin"),
      fullName: `${plugin.name} · ${label}`,
      address: { track_id, device_id, param: name },
      edit: (value) => edit({ [name]: value }),
    }))
  }

  return {
    instruments: computed(() => installed.value.filter((each) => each.is_instrument)),
    effects: computed(() => installed.value.filter((each) => !each.is_instrument)),
    slotAt,
    targets,
  }
}
