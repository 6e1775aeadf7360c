import { inForce } from "./time"
import type { Head } from "./types"

const SHARPS = ["C", "C♯", "D", "D♯", "E", "F", "F♯", "G", "G♯", "A", "A♯", "B"]
const FLATS = ["C", "D♭", "D", "E♭", "E", "F", "G♭", "G", "A♭", "A", "B♭", "B"]
const MAJOR = [0, 2, 4, 5, 7, 9, 11]
const MODES = ["major", "dorian", "phrygian", "lydian", "mixolydian", "minor", "locrian"]

export const isBlack = (pitch: number) => SHARPS[pitch % 12].length > 1

export interface Scale {
  tonic: number
  tones: Set<number>
  usesFlats: boolean
}

/** The server stores each key as "Eb major". */
export function scaleOf(key: string): Scale {
  const [name, mode] = key.split(" ")
  const tonic = (SHARPS.indexOf(name[0]) + (name.length - 1) * (name[1] === "#" ? 1 : -1) + 12) % 12
  const parent = (tonic + 12 - MAJOR[MODES.indexOf(mode)]) % 12
  return {
    tonic,
    tones: new Set(MAJOR.map((step) => (parent + step) % 12)),
    usesFlats: name[1] === "b" || [5, 10, 3, 8, 1].includes(parent),
  }
}

export function scaleAt(head: Head, tick: number): Scale | undefined {
  const key = inForce(head.keys, tick)
  return key && scaleOf(key.text)
}

export const pitchName = (pitch: number, scale?: Scale) =>
  (scale?.usesFlats ? FLATS : SHARPS)[pitch % 12] + (Math.floor(pitch / 12) - 1)
