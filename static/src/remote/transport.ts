import { computed, ref, watch } from "vue"
import { go, parts } from "@/route"
import { offered, type Transport } from "./offer"

const STEP = 1680 // ticks, a thirty-second note: the place is shared no more finely

export const state = computed(() => {
  if (!offered.value) return null
  const { project, player, loop, prefs } = offered.value
  const isPlaying = player.isPlaying.value
  return { project, isPlaying, tick: place.value, loop: { ...loop }, metronome: prefs.metronome }
})
const place = computed(() => {
  const { tick, isPlaying } = offered.value!.player
  return isPlaying.value ? Math.floor(tick.value / STEP) * STEP : tick.value
})
export type State = NonNullable<typeof state.value>
export type Handed = Partial<State> & { project: number }

/** The project that the Remote page itself is to play. */
export const hosted = ref<number>()
let handed: Handed | undefined

function takeOver() {
  if (!handed || offered.value?.project !== handed.project) return
  const [{ player, loop, prefs }, { tick, isPlaying, metronome }] = [offered.value, handed]
  Object.assign(loop, handed.loop)
  prefs.metronome = metronome ?? prefs.metronome
  handed = undefined
  if (tick !== undefined) player.seek(tick)
  if (isPlaying) controls.play()
}
watch(offered, takeOver)

const using =
  <Value extends unknown[]>(act: (transport: Transport, ...value: Value) => unknown) =>
  (...value: Value) =>
    void (offered.value && act(offered.value, ...value))

export const controls = {
  play: using(({ player }) => (player.wake(), player.isPlaying.value || player.play())),
  pause: using(({ player }) => player.pause()),
  stop: using(({ player }) => player.stop()),
  seek: using(({ player }, tick: number) => player.seek(tick)),
  loop: using(({ loop }, given: Partial<Transport["loop"]>) => Object.assign(loop, given)),
  metronome: using(({ prefs }, isOn: boolean) => (prefs.metronome = isOn)),
  /** Opens a project, and goes on where another page left off. */
  adopt(given: Handed) {
    handed = given
    if (parts.value[0] === "remote") hosted.value = given.project
    else if (offered.value?.project !== given.project) go(`/studio/${given.project}`)
    takeOver()
  },
}
export type Control = <Name extends keyof typeof controls>(
  action: Name,
  ...value: Parameters<(typeof controls)[Name]>
) => unknown
