"""A DNS server and an HTTPS site on loopback, which stand for every name that discovery asks about."""

import ssl
import threading
from contextlib import ExitStack
from socketserver import UDPServer

import dns.message
import dns.rcode
import dns.resolver
import dns.rrset
import httpx2
import trustme
from werkzeug import Request, Response

from helper.accounts.discovery.network import Network
from tests.support.oidc import serving

CERTIFIED = ("corp.test", "*.corp.test", "host.test", "autoconfig.thunderbird.net")


class Internet:
    def __init__(self, directory):
        self._directory = directory
        self.reset()

    def reset(self):
        # "NAME TYPE" to the data of its records.
        self.records = {}
        # "HOST/PATH" to bytes, a Response, or an Event that the answer waits for.
        self.pages = {}
        # A search leaves lookups running, which must not count as the next test's.
        self.schemes = schemes = set()
        self.network = Network(self._resolver, lambda: httpx2.Client(transport=_ToLoopback(self, schemes)))

    def __enter__(self):
        authority, certificate = trustme.CA(), self._directory / "site.pem"
        authority.issue_cert(*CERTIFIED).private_key_and_cert_chain_pem.write_to_path(certificate)
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        authority.configure_trust(self._tls)
        with ExitStack() as stack:
            self._https_port = stack.enter_context(serving(self._page, certificate))
            self._dns = stack.enter_context(UDPServer(("127.0.0.1", 0), self._answer))
            threading.Thread(target=self._dns.serve_forever, args=[0.05], daemon=True).start()
            stack.callback(self._dns.shutdown)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def _resolver(self):
        resolver = dns.resolver.Resolver(configure=False)
        resolver.port, resolver.nameservers = self._dns.server_address[1], ["127.0.0.1"]
        return resolver

    def _answer(self, request, address, _server):
        packet, link = request
        query = dns.message.from_wire(packet)
        response, (question,) = dns.message.make_response(query), query.question
        if data := self.records.get(f"{question.name.to_text(True)} {question.rdtype.name}"):
            response.answer.append(dns.rrset.from_text_list(question.name, 60, "IN", question.rdtype, data))
        else:
            response.set_rcode(dns.rcode.NXDOMAIN)
        link.sendto(response.to_wire(), address)

    def _page(self, environ, start_response):
        request = Request(environ)
        page = self.pages.get(request.host + request.path, Response(status=404))
        if isinstance(page, threading.Event):
            page.wait()
            page = b""
        return (page if isinstance(page, Response) else Response(page))(environ, start_response)


class _ToLoopback(httpx2.HTTPTransport):
    """The certificate is still checked against the name that was asked for."""

    def __init__(self, internet, schemes):
        super().__init__(verify=internet._tls)
        self._internet = internet
        self._schemes = schemes

    def handle_request(self, request):
        self._schemes.add(request.url.scheme)
        url = request.url.copy_with(host="127.0.0.1", port=self._internet._https_port)
        extensions = request.extensions | {"sni_hostname": request.url.host}
        return super().handle_request(
            httpx2.Request("GET", url, headers=request.headers, extensions=extensions)
        )
