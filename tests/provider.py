"""A model provider on loopback, speaking OpenAI's and Ollama's protocols, that tests script and inspect."""

import json
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

BREAK = object()  # as a fragment, it ends the stream before its time


class Call(NamedTuple):
    """A fragment that calls a tool."""

    name: str
    arguments: dict | str  # a text is sent as it is


class Provider:
    def __init__(self):
        self.requests = []
        self.reply = "Understood."  # for chat: a text, a list of fragments, or a function of the request
        # For calls that do not stream. It serves as both the notes and the summary.
        self.background = '{"memories": [], "abstract": "A chat.", "summary": "They chatted."}'
        self.status = 200
        self.failure = "Scripted failure"  # what it says with any other status
        self.headers = {}
        self.most_vectors = None
        self.key = None
        self.takes_schemas = True
        self.takes_tools = True
        self.window = None  # the most bytes that a request may have
        self.finish_reason = "stop"
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.provider = self
        self.address = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def script(self, *replies):
        """Give these replies to the next chat requests, and the last one from then on."""
        left = list(replies)
        self.reply = lambda _: left.pop(0) if len(left) > 1 else left[0]

    def settings(self, extra="", model="openai/test"):
        return f'[llm]\nmodel = "{model}"\napi_base = "{self.address}/v1"\napi_key = "test-key"\n{extra}\n'

    @property
    def chats(self):
        return [request for request in self.requests if request.get("stream")]

    @property
    def background_calls(self):
        return [request for request in self.requests if "messages" in request and not request.get("stream")]

    def last_prompt(self):
        return "\n".join(message.get("content") or "" for message in self.chats[-1]["messages"])

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        key, names = self.server.provider.key, ["small", "[/big]", "nomic-embed-text"]
        if key and self.headers["Authorization"] != f"Bearer {key}":
            return self._send({"error": {"message": "Incorrect key provided"}}, 401)
        lists = {
            "/api/tags": {"models": [{"name": name} for name in names]},
            "/v1/models": {"data": [{"id": name} for name in names]},
        }
        return self._send(lists.get(self.path, {}), 200 if self.path in lists else 404)

    def do_POST(self):
        provider = self.server.provider
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/show":
            return self._send({})
        provider.requests.append(request)
        if provider.key and self.headers["Authorization"] != f"Bearer {provider.key}":
            return self._send({"error": {"message": "Incorrect key provided"}}, 401)
        if provider.status != 200:
            return self._send({"error": {"message": provider.failure}}, provider.status)
        if "response_format" in request and not provider.takes_schemas:
            return self._send({"error": {"message": "response_format is not supported"}}, 400)
        if "tools" in request and not provider.takes_tools:
            return self._send({"error": {"message": "tools param requires --jinja flag"}}, 500)
        if provider.window and int(self.headers["Content-Length"]) > provider.window:
            return self._send({"error": {"message": "the request exceeds the available context size"}}, 400)
        if self.path.endswith("/embeddings"):
            data = [{"index": at, "embedding": _bag_of_words(text)} for at, text in enumerate(request["input"])]
            data = data[: provider.most_vectors]
            return self._send({"object": "list", "model": "test", "data": data, "usage": {"prompt_tokens": 1}})
        answer = provider.reply if request.get("stream") else provider.background
        answer = answer(request) if callable(answer) else answer
        fragments = [answer] if isinstance(answer, str | Call) else answer
        if self.path == "/api/chat":
            return self._ollama(fragments, request.get("stream"))
        return self._openai(fragments, request.get("stream"))

    def _openai(self, fragments, stream):
        if not stream:
            message = {"role": "assistant", "content": "".join(fragments)}
            choice = {"index": 0, "message": message, "finish_reason": self.server.provider.finish_reason}
            return self._send({"id": "1", "choices": [choice]})
        self._begin(200, "text/event-stream")
        for at, fragment in enumerate(fragments):
            if fragment is BREAK:
                return None
            for delta in _call_in_pieces(at, fragment) if isinstance(fragment, Call) else [{"content": fragment}]:
                self._event(choices=[{"index": 0, "delta": delta}])
        self._event(choices=[{"index": 0, "delta": {}, "finish_reason": self.server.provider.finish_reason}])
        self._event(choices=[], usage={"prompt_tokens": 1000, "completion_tokens": 10, "total_tokens": 1010})
        return self._write("data: [DONE]\n\n")

    def _event(self, **fields):
        self._write(f"data: {json.dumps({'id': '1', **fields})}\n\n")

    def _ollama(self, fragments, stream):
        def part(text, done):
            said = {"tool_calls": [{"function": text._asdict()}]} if isinstance(text, Call) else {"content": text}
            counts = {"prompt_eval_count": 1000, "eval_count": 10} if done else {}
            return {"model": "test", "message": {"role": "assistant", "content": ""} | said, "done": done, **counts}

        if not stream:
            return self._send(part("".join(fragments), True))
        self._begin(200, "application/x-ndjson")
        for fragment in fragments:
            if fragment is BREAK:
                return None
            self._write(json.dumps(part(fragment, False)) + "\n")
        return self._write(json.dumps(part("", True)) + "\n")

    def _send(self, body, status=200):
        self._begin(status, "application/json")
        self._write(json.dumps(body))

    def _begin(self, status, content_type):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        for name, value in self.server.provider.headers.items():
            self.send_header(name, value)
        self.end_headers()

    def _write(self, text):
        self.wfile.write(text.encode())
        self.wfile.flush()


def _call_in_pieces(index, call):
    text = call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments)
    first = {"id": f"call_{index}", "type": "function", "function": {"name": call.name, "arguments": text[:5]}}
    return [{"tool_calls": [{"index": index} | piece]} for piece in (first, {"function": {"arguments": text[5:]}})]


def _bag_of_words(text):
    vector = [0.0] * 384  # the default embedder's width, so that only the name tells them apart
    for word in text.lower().split():
        vector[zlib.crc32(word.strip(".,?").encode()) % 384] += 1
    return vector
