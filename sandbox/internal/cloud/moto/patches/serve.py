"""Serves moto, with its gaps filled, on the listening socket that is descriptor 3."""

import gc
import json
import logging
import threading
import traceback
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

# Loading moto makes millions of objects that all stay, and collecting meanwhile takes a third of the time.
gc.disable()

from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server
from werkzeug.wrappers import Request, Response

import autoscaling  # noqa: F401
import ec2  # noqa: F401
import identity  # noqa: F401
import images

MOTO = DomainDispatcherApplication(create_backend_app)

# moto's models are not safe for threads, and deployments call in parallel.
ONE_AT_A_TIME = threading.Lock()


def answer(environ: WSGIEnvironment) -> Response:
    """Answers one request. The sandbox's own calls are the unsigned ones under /_sandbox."""
    if "HTTP_AUTHORIZATION" not in environ:
        if environ["PATH_INFO"] == "/_sandbox/ready":
            return Response()
        if environ["PATH_INFO"] == "/_sandbox/images":
            images.publish(**json.loads(Request(environ).get_data()))
            return Response()
    return Response.from_app(MOTO, environ, buffered=True)


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    """Tells what moto lacks (501) from what broke it (500)."""
    try:
        with ONE_AT_A_TIME:
            response = answer(environ)
    except NotImplementedError as error:
        response = Response(str(error), status=501)
    except Exception as error:  # noqa: BLE001 - the caller is owed an answer, whatever it was.
        traceback.print_exc()
        response = Response(repr(error), status=500)
    return response(environ, start_response)


if __name__ == "__main__":
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    gc.freeze()
    gc.enable()
    make_server("127.0.0.1", 0, application, threaded=True, fd=3).serve_forever()
