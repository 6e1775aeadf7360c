declare const sampleRate: number
declare function registerProcessor(name: string, processor: unknown): void
declare class AudioWorkletProcessor {
  readonly port: MessagePort
}

/** Posts the microphone in frames of 20 ms. */
class Capture extends AudioWorkletProcessor {
  private frame = new Float32Array(Math.round(sampleRate / 50))
  private filled = 0

  process([[samples = []]]: Float32Array[][] | number[][][]) {
    for (const sample of samples) {
      this.frame[this.filled++] = sample
      if (this.filled < this.frame.length) continue
      this.port.postMessage(this.frame)
      this.filled = 0
    }
    return true
  }
}

registerProcessor("capture", Capture)

export {}
