export const RATE = 48000
export const BLOCK = 512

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

const FIRST_WINDOW = 6
const LIVE_WINDOW = 3
const WIDEST_WINDOW = 48
const CALM_BLOCKS = 500 // without a gap, after which the queue is shortened again
const FADE = 256

/** The blocks that wait to be heard. It asks for one more as each is used up, and for a longer queue after a gap. */
export class BlockQueue {
  epoch = 0
  window = FIRST_WINDOW
  private blocks: Block[] = []
  private at = 0
  private isFlowing = false
  private narrowest = FIRST_WINDOW
  private calm = CALM_BLOCKS // blocks since the last gap
  private fading: number[] = []

  constructor(
    private credit: (blocks: number) => void,
    private heard: (block: Block, frame: number) => void,
  ) {}

  /** Drops what is waiting, after a short fade of it. */
  restart(epoch: number) {
    const rest = this.isFlowing
      ? this.blocks
          .slice(0, 2)
          .flatMap((block) => [...block.samples])
          .slice(2 * this.at, 2 * (this.at + FADE))
      : []
    if (rest.length) this.fading = rest.map((sample, index) => sample * (1 - index / rest.length))
    Object.assign(this, { epoch, blocks: [], at: 0, isFlowing: false })
  }

  /** For playing live. */
  hurry() {
    this.narrowest = LIVE_WINDOW
  }

  push(block: Block) {
    if (block.epoch !== this.epoch) return
    this.blocks.push(block)
    this.isFlowing ||= this.blocks.length >= 3 || block.last
  }

  fill(left: Float32Array, right: Float32Array) {
    for (let frame = 0; frame < left.length && this.isFlowing; frame++) {
      const block = this.blocks[0]
      if (!this.at) this.heard(block, frame)
      left[frame] = block.samples[2 * this.at]
      right[frame] = block.samples[2 * this.at + 1]
      if (++this.at === BLOCK) this.advance()
    }
    this.fading
      .splice(0, 2 * left.length)
      .forEach((sample, index) => ((index & 1 ? right : left)[index >> 1] += sample))
  }

  private advance() {
    const { last } = this.blocks.shift()!
    this.at = 0
    this.isFlowing = this.blocks.length > 0
    const more = this.isFlowing || last ? 0 : Math.min(2, WIDEST_WINDOW - this.window)
    this.calm = more ? 0 : this.calm + 1
    const less = Number(this.calm > CALM_BLOCKS && this.window > this.narrowest)
    if (less && this.window > FIRST_WINDOW) this.calm -= CALM_BLOCKS / 10
    this.window += more - less
    if (!less) this.credit(1 + more)
  }
}
