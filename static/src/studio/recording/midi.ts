/** What a keyboard sends. A velocity of 0 lifts the key. */
export type Played = { type: "note"; key: number; velocity: number } | { type: "control"; lane: number; value: number }

const [BEND, PRESSURE, KEY_PRESSURE, FIRST_MODE] = [128, 129, 256, 120]

export function parse([status, first, second]: Uint8Array): Played | undefined {
  const kind = status >> 4
  if (kind === 8 || kind === 9) return { type: "note", key: first, velocity: kind === 9 ? second : 0 }
  if (kind === 10) return { type: "control", lane: KEY_PRESSURE + first, value: second }
  if (kind === 11 && first < FIRST_MODE) return { type: "control", lane: first, value: second }
  if (kind === 13) return { type: "control", lane: PRESSURE, value: first }
  if (kind === 14) return { type: "control", lane: BEND, value: (second << 7) + first - 8192 }
}

/** Hears every MIDI input, also those plugged in later. */
export async function listenToMidi(hear: (played: Played, time: number) => void, signal: AbortSignal) {
  const access = await navigator.requestMIDIAccess()
  function attach() {
    access.inputs.forEach((input) => {
      input.onmidimessage = signal.aborted
        ? null
        : ({ data, timeStamp }) => data && parse(data) && hear(parse(data)!, timeStamp)
    })
  }
  access.addEventListener("statechange", attach, { signal })
  signal.addEventListener("abort", attach)
  attach()
}
