import { connect } from "@/api/socket"

/** Holds the audio socket off the page's thread, so that drawing can never starve the sound. */
onmessage = ({ data: path, ports: [worklet] }) => {
  const socket = connect<{ type: string; audio: Uint8Array }>(
    path,
    ({ audio, ...message }) => {
      if (message.type !== "audio") return postMessage(message)
      const { buffer } = audio.slice()
      worklet.postMessage({ ...message, samples: new Float32Array(buffer) }, [buffer])
    },
    () => postMessage({ type: "host", state: "absent" }),
  )
  worklet.onmessage = ({ data }) => socket.send(data)
  onmessage = ({ data }) => {
    if (data.type === "start" || data.type === "hurry") worklet.postMessage(data)
    if (data.type !== "hurry") socket.send(data)
  }
}
