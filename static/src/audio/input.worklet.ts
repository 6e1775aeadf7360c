/** Hands the page what the microphone hears, as interleaved stereo, with the time of each piece's first frame. */
class Input extends AudioWorkletProcessor {
  private isWanted = true

  constructor() {
    super()
    this.port.onmessage = () => (this.isWanted = false)
  }

  process([[left, right = left]]: Float32Array[][]) {
    const samples = new Float32Array(256)
    left?.forEach((sample, frame) => samples.set([sample, right[frame]], 2 * frame))
    this.port.postMessage({ time: currentTime, samples }, [samples.buffer])
    return this.isWanted
  }
}

registerProcessor("input", Input)
