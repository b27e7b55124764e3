"""Signing in and out."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from talentgraph.web.middleware import get_cookie_name
from talentgraph.web.rendering import render_page

router = APIRouter()


@router.get("/health")
async def check_health() -> dict[str, str]:
    return {"status": "ok"}


@router.get("/sign-in")
def show_sign_in(request: Request, token: str = "") -> Response:
    """Also receives `/?token=`, whose other query parameters select a shortlist."""
    if not token:
        return render_page(request, "sign_in")
    query = request.url.remove_query_params("token").query
    return sign_in(request, token, f"/?{query}" if query else "/")


@router.post("/sign-in")
def sign_in(request: Request, token: Annotated[str, Form()], next: Annotated[str, Form()] = "/") -> Response:
    """Store `token` in a cookie, and redirect to the path `next` on this server."""
    request.state.next_path = next = f"/{next.lstrip('/')}"  # `//HOST` would be another site.
    request.state.authenticate_secret(token.strip())
    response = RedirectResponse(next, 303)
    response.set_cookie(get_cookie_name(request), token.strip(), httponly=True, secure=request.url.is_secure)
    return response


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie(get_cookie_name(request))
    return response
