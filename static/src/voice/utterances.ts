// In frames of 20 ms.
const [LEAD, SHORTEST, PAUSE, FLOOR, LONGEST] = [20, 8, 45, 150, 1400]
const [ABOVE_FLOOR, QUIETEST] = [3, 0.004]

/** Cuts frames into utterances. Speech is what stands 10 dB over the quietest of the last three seconds. */
export class Utterances {
  private frames: Float32Array[] = []
  private levels: number[] = []
  private loud = 0
  private quiet = 0

  get hasBegun() {
    return this.loud > 0
  }

  /** Returns an utterance once it has ended. While `isHeld`, pauses do not end it. */
  take(frame: Float32Array, isHeld = false): Float32Array[] | undefined {
    const level = Math.sqrt(frame.reduce((sum, sample) => sum + sample * sample, 0) / frame.length)
    this.levels = [...this.levels.slice(1 - FLOOR), level]
    this.frames.push(frame)
    const isLoud = level > Math.max(QUIETEST, ABOVE_FLOOR * Math.min(...this.levels))
    ;[this.loud, this.quiet] = isLoud ? [this.loud + 1, 0] : [this.loud, this.quiet + 1]
    if (!this.loud && !isHeld) this.frames = this.frames.slice(-LEAD)
    const hasPaused = this.loud && this.quiet >= PAUSE && !isHeld
    return hasPaused || this.frames.length >= LONGEST ? this.end() : undefined
  }

  /** Nothing, if there was only a click or a cough. */
  end(): Float32Array[] | undefined {
    const found = this.loud >= SHORTEST ? this.frames : undefined
    ;[this.frames, this.loud] = [[], 0]
    return found
  }
}
