import { api, data, newKey, upload } from "@/api/client"
import { newRecords } from "@/song/song"
import type { Track } from "@/song/types"
import { toast } from "@/ui/toasts"
import type { Studio } from "../studio"

/** A MIDI file's tracks join the song. A sound file becomes a clip, on a new track unless it lands on an audio track. */
export async function bringIn(studio: Studio, file: File, start: number, track?: Track) {
  const { editor } = studio
  if (/\.(midi?|kar|rmi)$/i.test(file.name)) {
    return editor.request(async (key) => {
      const result = await data(
        api.POST("/api/projects/{id}/import", { params: { ...editor.params, query: { key, start } }, ...upload(file) }),
      )
      if (result.answer) toast(result.answer)
      return result
    })
  }
  const { seconds, ...asset } = await data(
    api.POST("/api/projects/{id}/assets", { params: editor.params, ...upload(file) }),
  )
  if (seconds === null) return useBank(studio, asset, track)
  const group = newKey()
  let trackId = track?.id
  if (track?.kind !== "audio") {
    const patch = await editor.send(
      () => [{ op: "add_track", kind: "audio", name: asset.name.replace(/\.\w+$/, "") }],
      group,
    )
    trackId = patch && newRecords(patch, "tracks")[0]
  }
  if (trackId)
    await studio.selectNew(
      editor.send(
        () => [
          {
            op: "add_clip",
            track_id: trackId,
            start,
            audio: { file: asset, seconds, offset: 0, gain: 0, fade_in: 0, fade_out: 0 },
          },
        ],
        group,
      ),
    )
}

async function useBank(
  { editor, track: chosen }: Studio,
  soundfont: { hash: string; name: string },
  track = chosen.value,
) {
  const params = { ...editor.params, query: { hash: soundfont.hash } }
  const [first] = await data(api.GET("/api/projects/{id}/sounds", { params }))
  const { instrument } = first
  await editor.edit(
    track?.kind === "instrument"
      ? { op: "update_track", track_id: track.id, instrument }
      : { op: "add_track", name: first.name, instrument },
  )
}
