"""The HTTP API, and a page for people who do not use a terminal."""

from aspectly.errors import require_extra

require_extra("serve", "fastapi", "platformdirs", "uvicorn")
