import { shallowRef, watch } from "vue"
import type { Player } from "@/audio/player"

/** A song's transport on this page, for the user's other devices to work. */
export interface Transport {
  project: number
  player: Player
  loop: { start: number; end: number; isOn: boolean }
  prefs: { metronome: boolean }
}

export const offered = shallowRef<Transport>()

export function offer(transport: () => Transport | undefined) {
  watch(
    transport,
    (own, _, onCleanup) => {
      if (own) offered.value = own
      onCleanup(() => offered.value === own && (offered.value = undefined))
    },
    { immediate: true },
  )
}
