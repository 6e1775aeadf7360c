import { shallowRef, watch, type Ref } from "vue"
import type { Schemas } from "@/api/client"
import { path } from "@/route"
import { Player } from "./player"

/** A song's transport, and the candidate that is heard in place of the song. A Studio is one too. */
export interface Deck {
  player: Player
  auditioned: Ref<Schemas["CandidateOut"] | null>
}

export function deckFor(player: Player): Deck {
  const auditioned = shallowRef<Schemas["CandidateOut"] | null>(null)
  watch(auditioned, (heard) => player.set({ type: "candidate", id: heard?.id ?? null }), { flush: "sync" })
  return { player, auditioned }
}

/** Plays a song on a page that has no Studio for it: one at a time, until the page is left. */
const stage = shallowRef<Deck & { project: number }>()
/** The card whose play button was pressed last. */
export const cued = shallowRef<symbol>()

export const deckOf = (project: number) => (stage.value?.project === project ? stage.value : undefined)

export function openDeck(project: number): Deck {
  if (stage.value?.project !== project) {
    stage.value?.player.close()
    stage.value = { project, ...deckFor(new Player(project)) }
  }
  return stage.value
}

watch(path, () => {
  stage.value?.player.close()
  stage.value = undefined
})
