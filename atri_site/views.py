from collections.abc import Callable

from django.conf import settings
from django.db import Error
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie

from apps.accounts.models import User

POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; style-src 'self' 'unsafe-inline'; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

Handler = Callable[[HttpRequest], HttpResponse]


@never_cache
@ensure_csrf_cookie
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "index.html")


def authority(request: HttpRequest) -> HttpResponse:
    if not settings.AUTHORITY:
        raise Http404
    return HttpResponse(settings.AUTHORITY, "application/x-x509-ca-cert")


def health(request: HttpRequest) -> JsonResponse:
    try:
        User.objects.exists()
    except Error:
        return JsonResponse({"status": "The database does not answer."}, status=503)
    return JsonResponse({"status": "ok"})


def content_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        if request.is_secure():  # `--lan` serves HTTPS beside plain HTTP on loopback
            for cookie in response.cookies.values():
                cookie["secure"] = True
        return response

    return middleware
