import { shallowReactive } from "vue"
import { api, data } from "@/api/client"

export const PEAKS_PER_SECOND = 200
const loaded = shallowReactive(new Map<string, Uint8Array | undefined>())

/** A sound file's peak levels, 0 to 255. Undefined until they have arrived. */
export function peaksOf(id: number, hash: string) {
  if (!loaded.has(hash)) {
    loaded.set(hash, undefined)
    data(
      api.GET("/api/projects/{id}/assets/{hash}/peaks", { params: { path: { id, hash } }, parseAs: "arrayBuffer" }),
    ).then((peaks) => loaded.set(hash, new Uint8Array(peaks)))
  }
  return loaded.get(hash)
}
