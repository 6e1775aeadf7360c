export const RATE = 48000

/** One block from the host: interleaved stereo, and where in the song it starts and ends. */
export interface Block {
  epoch: number
  ticks: [number, number]
  /** Nothing follows until something sounds again. */
  last: boolean
  samples: Float32Array
  levels?: Levels
}

export interface Levels {
  /** Each strip's id, then its peak and RMS for left and right, as amplitudes. */
  strips: [number, number, number, number, number][]
  loudness: { short: number | null; integrated: number | null; peak: number | null }
}

// All in frames.
export const FIRST_WINDOW = 3072
const LIVE_WINDOW = 1152
const WIDEST_WINDOW = 24576
const CALM = 4 * RATE // without a gap, after which the window loses half of what it had to spare
const FADE = 256

const onGrid = (frames: number) => 128 * Math.ceil(frames / 128)

/**
 * The sound that waits to be heard. A gap widens its window, and calm narrows it again.
 * The wider the window, the larger the steps in which it asks for more.
 */
export class BlockQueue {
  epoch = 0
  window = FIRST_WINDOW
  private blocks: Block[] = []
  private at = 0
  private owed = 0 // credit not yet given; below zero while the window narrows
  private isFlowing = false
  private narrowest = FIRST_WINDOW
  private calm = 0
  private waiting = 0
  private spare = Infinity // the least that was waiting while it was calm
  private fading: number[] = []

  constructor(
    private credit: (frames: number) => void,
    private heard: (block: Block, frame: number) => void,
  ) {}

  /** Drops what is waiting, after a short fade of it. The host has been given `window` as its first credit. */
  restart(epoch: number, window: number) {
    const rest = this.isFlowing
      ? this.blocks
          .flatMap(({ samples }, index) => [...samples.subarray(index ? 0 : 2 * this.at).subarray(0, 2 * FADE)])
          .slice(0, 2 * FADE)
      : []
    if (rest.length) this.fading = rest.map((sample, index) => sample * (1 - index / rest.length))
    Object.assign(this, { epoch, blocks: [], at: 0, waiting: 0, owed: this.window - window, isFlowing: false })
  }

  /** For playing live. */
  hurry(isOn: boolean) {
    this.narrowest = isOn ? LIVE_WINDOW : FIRST_WINDOW
    if (this.window <= FIRST_WINDOW) this.resize(this.narrowest)
  }

  push(block: Block) {
    if (block.epoch !== this.epoch) return
    this.blocks.push(block)
    this.waiting += block.samples.length / 2
    this.isFlowing ||= block.last || this.waiting >= this.window / 2
  }

  fill(left: Float32Array, right: Float32Array) {
    let frame = 0
    for (; frame < left.length && this.isFlowing; frame++) {
      const block = this.blocks[0]
      if (!this.at) this.heard(block, frame)
      left[frame] = block.samples[2 * this.at]
      right[frame] = block.samples[2 * this.at + 1]
      if (2 * ++this.at === block.samples.length) this.advance()
    }
    this.settle(frame)
    this.fading
      .splice(0, 2 * left.length)
      .forEach((sample, index) => ((index & 1 ? right : left)[index >> 1] += sample))
  }

  private get step() {
    return onGrid(Math.max(128, (this.window - LIVE_WINDOW) / 3))
  }

  private advance() {
    const { last } = this.blocks.shift()!
    this.at = 0
    this.isFlowing = this.blocks.length > 0
    if (!this.isFlowing && !last) this.resize(Math.min(this.window + this.step, WIDEST_WINDOW))
  }

  private settle(played: number) {
    this.owed += played
    this.waiting -= played
    if (this.isFlowing) this.spare = Math.min(this.spare, this.waiting)
    if ((this.calm += played) > CALM) this.resize(Math.max(onGrid(this.window - this.spare / 2), this.narrowest))
    if (this.owed >= (this.isFlowing ? this.step : 1)) {
      this.credit(this.owed)
      this.owed = 0
    }
  }

  private resize(window: number) {
    this.owed += window - this.window
    this.window = window
    this.calm = 0
    this.spare = Infinity
  }
}
