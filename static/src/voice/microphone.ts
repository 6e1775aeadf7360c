import { t } from "@/i18n"
import workletUrl from "./capture.worklet?worker&url"

export class Microphone {
  private constructor(
    private context: AudioContext,
    private stream: MediaStream,
  ) {}

  static async open(onFrame: (frame: Float32Array) => void) {
    if (!navigator.mediaDevices) throw new Error(t("voice.insecure"))
    const context = new AudioContext()
    try {
      await context.audioWorklet.addModule(workletUrl)
      const stream = await navigator.mediaDevices.getUserMedia({ audio: { autoGainControl: false } })
      const options = { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" } as const
      const capture = new AudioWorkletNode(context, "capture", options)
      capture.port.onmessage = ({ data }) => onFrame(data)
      const withoutRumble = new BiquadFilterNode(context, { type: "highpass", frequency: 100 })
      context.createMediaStreamSource(stream).connect(withoutRumble).connect(capture)
      return new Microphone(context, stream)
    } catch (error) {
      context.close()
      throw new Error(t("voice.denied", { cause: (error as Error).message }), { cause: error })
    }
  }

  close() {
    this.stream.getTracks().forEach((track) => track.stop())
    this.context.close()
  }

  /** As 16-bit WAV. */
  fileOf(frames: Float32Array[]) {
    const [rate, size] = [this.context.sampleRate, 2 * frames.length * frames[0].length]
    const format = new Uint32Array([16, 0x10001, rate, 2 * rate, 0x100002]) // PCM, mono; 2 bytes a frame, 16 bits
    const head = ["RIFF", new Uint32Array([36 + size]), "WAVEfmt ", format, "data", new Uint32Array([size])]
    const body = frames.map((frame) => Int16Array.from(frame, (each) => 32767 * Math.max(-1, Math.min(1, each))))
    return new File([...head, ...body], "speech.wav")
  }
}
