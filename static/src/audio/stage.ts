import { shallowRef, watch } from "vue"
import { path } from "@/route"
import { Player } from "./player"

/** Plays a song on a page that has no Studio for it: one at a time, until the page is left. */
export const stage = shallowRef<{ project: number; player: Player }>()

export function playerFor(project: number): Player {
  if (stage.value?.project !== project) {
    stage.value?.player.close()
    stage.value = { project, player: new Player(project) }
  }
  return stage.value.player
}

watch(path, () => {
  stage.value?.player.close()
  stage.value = undefined
})
