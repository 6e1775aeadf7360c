import { watch } from "vue"
import { controls, isPlaying, position, song } from "./player"
import { artistsOf, coverUrl } from "./songs"

/** The system's own controls: lock screen, headphones and media keys. */
export function useLockScreen() {
  const session = navigator.mediaSession
  if (!session) return
  const handlers: Partial<Record<MediaSessionAction, MediaSessionActionHandler>> = {
    play: controls.resume,
    pause: controls.pause,
    stop: controls.stop,
    nexttrack: controls.next,
    previoustrack: controls.prev,
    seekto: ({ seekTime }) => controls.seek(seekTime!),
  }
  Object.entries(handlers).forEach(([action, handler]) => session.setActionHandler(action as "play", handler))
  watch(song, (now) => {
    const artwork = now?.has_cover ? [{ src: coverUrl(now.id, "large", now.stamp), type: "image/jpeg" }] : []
    session.metadata = now
      ? new MediaMetadata({ title: now.title, artist: artistsOf(now), album: now.album_title, artwork })
      : null
  })
  // The element may hold a whole album, so its own length and place would be wrong.
  watch([song, isPlaying, () => Math.floor(position.value)], ([now]) => {
    session.playbackState = !now ? "none" : isPlaying.value ? "playing" : "paused"
    session.setPositionState(now && { duration: now.seconds, position: Math.min(position.value, now.seconds) })
  })
}
