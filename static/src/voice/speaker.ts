/** Plays one sound at a time. Each promise resolves when its sound ends or is cut off. */
export class Speaker {
  private context?: AudioContext
  private playing?: AudioScheduledSourceNode

  async play(file: ArrayBuffer) {
    const context = (this.context ??= new AudioContext())
    await this.start(new AudioBufferSourceNode(context, { buffer: await context.decodeAudioData(file) }), 1)
  }

  /** Tells someone who is not looking that they are being listened to. */
  chime() {
    return this.start(new OscillatorNode((this.context ??= new AudioContext()), { frequency: 880 }), 0.1, 0.08)
  }

  private start(source: AudioScheduledSourceNode, gain: number, seconds?: number) {
    const { context } = source
    this.hush()
    this.playing = source
    source.connect(new GainNode(context, { gain })).connect(context.destination)
    source.start()
    if (seconds) source.stop(context.currentTime + seconds)
    return new Promise((resolve) => (source.onended = resolve))
  }

  hush() {
    this.playing?.stop()
  }

  close() {
    this.context?.close()
  }
}
