"""The scripted model, with OpenAI's embeddings and speech beside it."""

import io
import json

import numpy as np
import soundfile

from tests.model_server import Handler, ModelServer

TOPICS = ("bass|low end", "drum|percussion", "piano|keys")


class ServiceHandler(Handler):
    def do_POST(self):
        server = self.server
        if self.path not in ("/v1/embeddings", "/v1/audio/transcriptions", "/v1/audio/speech"):
            return super().do_POST()
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        server.served.append((self.path.rpartition("/")[2], raw))
        if not self.has_key():
            return
        if server.refuses and server.refuses in raw:
            return self.refuse(500, "Out of order")
        if self.path == "/v1/embeddings":
            texts = json.loads(raw)["input"]
            near = [[float(any(w in text.lower() for w in t.split("|"))) for t in TOPICS] for text in texts]
            return self.answer(200, {"data": [{"index": i, "embedding": v} for i, v in enumerate(near)][::-1]})
        if self.path == "/v1/audio/transcriptions":
            return self.answer(200, {"text": server.heard})
        soundfile.write(made := io.BytesIO(), 0.3 * np.sin(np.arange(8000) / 5), 16_000, format="WAV")
        self.send_response(200)
        self.end_headers()
        self.wfile.write(made.getvalue())


class ServiceServer(ModelServer):
    def __init__(self):
        super().__init__()
        self.RequestHandlerClass, self.served, self.refuses, self.heard = ServiceHandler, [], b"", ""
