// Usage: proxy.mjs PORT. Adds the token, which the conformance suite can't, and prints its own port.
import http from "node:http";

const server = http.createServer((request, response) => {
  const headers = [...request.rawHeaders, "Authorization", `Bearer ${process.env.BEARER}`];
  const onward = { host: "127.0.0.1", port: process.argv[2], method: request.method, path: request.url, headers };
  const forwarded = http.request(onward, (reply) => {
    reply.pipe(response.writeHead(reply.statusCode, reply.rawHeaders));
  });
  request.pipe(forwarded.on("error", () => response.destroy()));
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
process.stdin.resume().on("end", () => process.exit());
