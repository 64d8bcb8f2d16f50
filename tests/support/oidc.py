"""An OpenID provider on loopback: oidc-provider-mock, behind a front that acts as Google and Microsoft do."""

import asyncio
import hashlib
import json
import secrets
import ssl
import threading
from base64 import urlsafe_b64encode
from contextlib import ExitStack, contextmanager
from urllib.parse import parse_qsl, urlsplit

import httpx2
import oidc_provider_mock
from werkzeug import Request, Response
from werkzeug.serving import WSGIRequestHandler, make_server

from helper.api.oauth import Client, Issuer
from maho.supervisor.authorising import authorise
from tests.support.dovecot import Dovecot


class _Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


@contextmanager
def serving(application, certificate=None):
    """Yields the port."""
    tls = None
    if certificate:
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        tls.load_cert_chain(certificate)
    with make_server("127.0.0.1", 0, application, True, request_handler=_Quiet, ssl_context=tls) as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.05], daemon=True)
        thread.start()
        try:
            yield server.server_port
        finally:
            server.shutdown()
            thread.join()


class Oidc:
    """With a Dovecot that takes its tokens. The front adds PKCE, rotation and outages to the mock."""

    def __init__(self):
        self.reset()
        self._challenges = {}
        # The mock's own refresh token behind each that the front has handed out and not yet replaced.
        self._refresh_tokens = {}

    def reset(self):
        self.refreshes = 0
        self.outage = None
        self.lifetime_s = 3600
        self.tokens = []

    def __enter__(self):
        with ExitStack() as stack:
            self._mock = oidc_provider_mock.app()
            # Dovecot asks in plain HTTP, as its certificate doesn't exist until it has this address.
            plain_port = stack.enter_context(serving(self._front))
            self.dovecot = stack.enter_context(
                Dovecot(userinfo_url=f"http://127.0.0.1:{plain_port}/userinfo")
            )
            ca_file = self.dovecot.ca_file
            port = stack.enter_context(serving(self._front, ca_file.with_name("server.pem")))
            url = f"https://localhost:{port}"
            self.issuer = Issuer(
                name="Microsoft",
                authorisation_url=f"{url}/oauth2/authorize",
                token_url=f"{url}/oauth2/token",
                scopes=("email",),
                hosts=("localhost",),
                ca_file=str(ca_file),
            )
            self.client = Client(self.issuer, "Maho-Test")
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def consent(self, url, email, action="allow"):
        """What the person does at the provider. Returns where their browser is sent next."""
        response = self._call("POST", url, data={"sub": email, "action": action})
        assert response.location, response.text
        code = dict(parse_qsl(urlsplit(response.location).query)).get("code")
        asked = dict(parse_qsl(urlsplit(url).query))
        assert asked["code_challenge_method"] == "S256"
        self._challenges[code] = asked["code_challenge"]
        return response.location

    def browse(self, url, email, action="allow"):
        """Consents and follows the redirect, on a thread, as a browser would."""
        threading.Thread(target=visit, args=[self.consent(url, email, action)], daemon=True).start()
        return True

    def grant(self, desk, email, show=None):
        async def ask(request):
            return desk.ask(request)

        return asyncio.run(authorise(ask, self.client, email, show or (lambda url: self.browse(url, email))))

    def revoke(self, email):
        self._call("POST", f"/users/{email}/revoke-tokens")

    def owner_of(self, token):
        response = self._call("GET", "/userinfo", headers={"Authorization": f"Bearer {token}"})
        return response.json.get("email")

    def _call(self, method, url, **arguments):
        parts = urlsplit(url)
        return self._mock.test_client().open(
            parts.path, "https://localhost", method=method, query_string=parts.query, **arguments
        )

    def _front(self, environ, start_response):
        request = Request(environ)
        if request.path == "/userinfo":
            response = self._call(
                "GET", "/userinfo", headers={"Authorization": f"Bearer {request.args['access_token']}"}
            )
            response = Response(response.data, response.status_code, content_type="application/json")
        else:
            response = self._token(request.form.to_dict())
        return response(environ, start_response)

    def _token(self, form):
        if form["grant_type"] == "refresh_token":
            self.refreshes += 1
            if self.outage:
                return Response("<h1>Down</h1>", self.outage)
            form["refresh_token"] = self._refresh_tokens.pop(form["refresh_token"], "spent")
        else:
            proof = urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
            if proof.rstrip(b"=").decode() != self._challenges.get(form["code"]):
                form["code"] = "unproven"
        response = self._call("POST", "/oauth2/token", data=form, auth=(form["client_id"], "public"))
        answer = response.json
        if response.status_code == 200:
            rotated = secrets.token_urlsafe()
            self._refresh_tokens[rotated] = answer.get("refresh_token") or form["refresh_token"]
            answer |= {"refresh_token": rotated, "expires_in": self.lifetime_s}
            self.tokens += [answer["access_token"], rotated]
        return Response(json.dumps(answer), response.status_code, content_type="application/json")


def visit(url):
    with httpx2.Client(trust_env=False, verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)) as browser:
        return browser.get(url)
