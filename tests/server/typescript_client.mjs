// A round with the official TypeScript SDK over each transport. It prints what it saw as JSON.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const { PYTHON, MCP_URL, MCP_TOKEN } = process.env;
const requestInit = { headers: { Authorization: `Bearer ${MCP_TOKEN}` } };
const transports = {
  stdio: new StdioClientTransport({ command: PYTHON, args: ["-m", "tars", "mcp"], env: process.env }),
  http: new StreamableHTTPClientTransport(new URL(MCP_URL), { requestInit }),
  sse: new SSEClientTransport(new URL(`${MCP_URL}/sse`), { requestInit }),
};

const seen = {};
for (const [name, transport] of Object.entries(transports)) {
  const client = new Client({ name: `ts-${name}`, version: "1" });
  const errors = [];
  client.onerror = (error) => errors.push(String(error));
  await client.connect(transport);
  const call = async (name, values) => (await client.callTool({ name, arguments: values })).content[0].text;
  const [, id] = (await call("remember", { text: `The ${name} test passes`, tags: ["ci"] })).match(/\[(\w+)\]/);
  seen[name] = {
    tools: (await client.listTools()).tools.length,
    recalled: await call("recall", { query: `${name} test`, limit: 3 }),
    read: await call("read", { id }),
    refused: (await client.callTool({ name: "recall", arguments: { limt: 3 } })).isError,
    resource: (await client.readResource({ uri: "tars://briefing" })).contents[0].mimeType,
    prompt: (await client.getPrompt({ name: "briefing" })).messages[0].role,
    errors: [...errors],
  };
  await client.close();
}
console.log(JSON.stringify(seen));
