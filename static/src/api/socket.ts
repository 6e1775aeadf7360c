import { decode } from "@msgpack/msgpack"

/** A socket to our server that reads MessagePack and connects again by itself. */
export function connect<T>(path: string, onMessage: (message: T) => void, onLink: (isUp: boolean) => void) {
  let socket: WebSocket
  let timer: ReturnType<typeof setTimeout>
  let pause = 200

  function open() {
    socket = new WebSocket(location.origin.replace("http", "ws") + path)
    socket.binaryType = "arraybuffer"
    socket.onmessage = (event) => onMessage(decode(event.data) as T)
    socket.onopen = () => {
      pause = 200
      onLink(true)
    }
    socket.onclose = () => {
      onLink(false)
      timer = setTimeout(open, (pause = Math.min(pause * 1.5, 3000)))
    }
  }
  open()

  return {
    /** Bytes as they are, and anything else as JSON. False if the socket is down. */
    send(message: object): boolean {
      const isUp = socket.readyState === WebSocket.OPEN
      if (isUp)
        socket.send(message instanceof Uint8Array ? (message as Uint8Array<ArrayBuffer>) : JSON.stringify(message))
      return isUp
    },
    close() {
      clearTimeout(timer)
      socket.onclose = socket.onmessage = null
      socket.close()
    },
  }
}
