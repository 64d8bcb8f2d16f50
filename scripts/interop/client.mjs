// Usage: client.mjs legacy|modern URL|COMMAND... Drives Maho with the TypeScript SDK.
// It ends by giving up on a write, says so, and stays connected until stdin closes.
import assert from "node:assert/strict";
import { once } from "node:events";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [era, target, ...args] = process.argv.slice(2);
const { BEARER, MAHO_HOME } = process.env;
const transport = target.startsWith("http:")
  ? new StreamableHTTPClientTransport(new URL(target), {
      requestInit: { headers: { Authorization: `Bearer ${BEARER}` } },
    })
  : new StdioClientTransport({ command: target, args, env: { MAHO_HOME } });
const mode = era === "modern" ? { pin: "2026-07-28" } : "legacy";
const client = new Client({ name: "interop", version: "1" }, { versionNegotiation: { mode } });
const call = (name, input, options) => client.callTool({ name, arguments: input }, options);

await client.connect(transport);
assert.equal(client.getProtocolEra(), era);
assert.ok((await client.listTools()).tools.some((tool) => tool.name === "mail_search_emails"));

const [row] = (await call("mail_list_emails", {})).structuredContent.emails;
const mail = await call("mail_get_email", { email_id: row.id });
assert.deepEqual(JSON.parse(mail.content[0].text), mail.structuredContent);
assert.equal(mail.structuredContent.subject, row.subject);
assert.ok((await call("mail_get_email", { email_id: "none" })).isError);
await assert.rejects(call("mail_made_up", {}), { code: -32008, message: /mail_tool_unknown/ });

const [{ uri }] = (await client.listResources()).resources;
assert.ok(JSON.parse((await client.readResource({ uri })).contents[0].text).total_unread > 0);

const account = { email: "me@example.net", imap: "imaps://127.0.0.1:1", smtp: "smtps://127.0.0.1:1" };
await assert.rejects(call("mail_add_account", account, { timeout: 2000 }), /timed out/i);
console.log("gave up");
await once(process.stdin.resume(), "end");
await client.close();
