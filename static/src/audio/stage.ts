import { ref, shallowRef, watch, type Ref } from "vue"
import { path } from "@/route"
import { Player } from "./player"

/** A song's transport, and the candidate that is heard in place of the song. A Studio is one too. */
export interface Deck {
  player: Player
  auditioned: Ref<number | null>
}

/** Plays a song on a page that has no Studio for it: one at a time, until the page is left. */
const stage = shallowRef<Deck & { project: number }>()
/** The card whose play button was pressed last. */
export const cued = shallowRef<symbol>()

export const deckOf = (project: number) => (stage.value?.project === project ? stage.value : undefined)

export function openDeck(project: number): Deck {
  if (stage.value?.project !== project) {
    stage.value?.player.close()
    const [player, auditioned] = [new Player(project), ref<number | null>(null)]
    watch(auditioned, (id) => player.set({ type: "candidate", id }), { flush: "sync" })
    stage.value = { project, player, auditioned }
  }
  return stage.value
}

watch(path, () => {
  stage.value?.player.close()
  stage.value = undefined
})
