import threading

from audio_host.devices.ring import Ring
from audio_host.errors import SoundError
from audio_host.playback import Line

PIECE_SECONDS = 0.25


class Take:
    """Sends a card's input to the server as it comes, from the frame `first` on. What cannot be sent yet is kept."""

    def __init__(self, line: Line, ticket: str, ring: Ring, first: int) -> None:
        self.line, self.ticket, self.ring, self.first = line, ticket, ring, first
        self.ended, self.recorded, self.sent = threading.Event(), bytearray(), 0
        threading.Thread(target=self._gather, name="take", daemon=True).start()

    def _gather(self) -> None:
        """Apart from the sending, which may wait for longer than the ring holds."""
        gathered, at = threading.Event(), self.first
        threading.Thread(target=self._send, args=[gathered], name="take", daemon=True).start()
        while not gathered.is_set():
            is_last, end = self.ended.wait(PIECE_SECONDS), max(at, self.ring.read)
            self.recorded += self.ring.heard.take(range(at, end), 0, mode="wrap").tobytes()
            at = end
            if is_last:
                gathered.set()

    def _send(self, gathered: threading.Event) -> None:
        while True:
            is_whole = gathered.wait(PIECE_SECONDS)
            piece = bytes(self.recorded[: 2**22])
            is_last = is_whole and len(piece) == len(self.recorded)
            try:
                self.line.upload("takes", piece, ticket=self.ticket, start=self.sent, rate=self.ring.rate, last=is_last)
            except SoundError as error:
                self.ended.set()
                return self.line.send({"type": "problem", "detail": f"The recording has stopped. {error}"})
            del self.recorded[: len(piece)]
            self.sent += len(piece)
            if is_last:
                return
