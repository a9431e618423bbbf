import asyncio
import socket

import httpx
from fastapi import FastAPI
from opentelemetry import trace

from aspectly.server.app import create_app


def test_stalled_bodies_get_408_and_do_not_block_sigterm(serving):
    setup = "from aspectly.server import guard; guard.STALL_SECONDS = 2"
    with serving(setup=setup) as (client, process):
        address = client.base_url.host, client.base_url.port
        with socket.create_connection(address) as upload, socket.create_connection(address) as text:
            for path, connection in (("/v1/uploads?name=a.txt", upload), ("/v1/analyze", text)):
                head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n"
                connection.sendall(f"{head}Good".encode())
            assert client.get("/health").status_code == 200
            process.terminate()
            process.wait(12)
            assert upload.recv(12) == text.recv(12) == b"HTTP/1.1 408"
        assert "Traceback" not in process.stderr.read()


def test_a_hosts_tracing_never_sees_a_secret_path(analyzer, monkeypatch):
    spans = []

    class Tracer(trace.NoOpTracer):
        def start_span(self, name, *args, **kwargs):
            spans.append(kwargs.get("attributes"))
            return super().start_span(name, *args, **kwargs)

    class Provider(trace.TracerProvider):
        def get_tracer(self, *args, **kwargs):
            return Tracer()

    async def call(app):
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as client:
            await client.get("http://localhost/v1/uploads/SECRET/files/report.html")

    monkeypatch.setattr(trace, "get_tracer_provider", Provider)
    asyncio.run(call(create_app(analyzer)))
    assert not spans
    asyncio.run(call(FastAPI()))
    assert "SECRET" in str(spans), "The stand-in provider must see a default app's paths."
