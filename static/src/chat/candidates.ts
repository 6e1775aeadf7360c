import { shallowRef, watch } from "vue"
import { api, data, insist, type Schemas } from "@/api/client"
import type { Deck } from "@/audio/stage"
import type { Editor } from "@/song/editor"

export type Candidate = Schemas["CandidateOut"]

/** A song's candidates, kept in step. One that has gone, or no longer fits the song, stops being heard. */
export function useCandidates(editor: Editor, deck: () => Deck | undefined) {
  const candidates = shallowRef<Candidate[]>()

  async function load() {
    candidates.value = await insist(() => data(api.GET("/api/projects/{id}/candidates", { params: editor.params })))
    const auditioned = deck()?.auditioned
    if (auditioned && !candidates.value.some(({ id, conflict }) => id === auditioned.value?.id && !conflict))
      auditioned.value = null
  }

  watch(
    [editor.news, editor.isOnline, () => (candidates.value?.length ? editor.number : 0)],
    (_, __, onCleanup) => {
      const timer = setTimeout(load, candidates.value ? 150 : 0)
      onCleanup(() => clearTimeout(timer))
    },
    { immediate: true },
  )
  return candidates
}
