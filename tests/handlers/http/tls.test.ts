import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import type { TLSSocket } from "node:tls";
import { expect, onTestFinished, test } from "vitest";
import { configure } from "../../support/hooks.ts";
import { scratch, shellCall } from "../../support/scratch.ts";

const hasOpenSsl = spawnSync("openssl", ["version"]).status === 0;

test.skipIf(!hasOpenSsl)(
  "an https hook names its host, and is heard only with a certificate that is trusted",
  async () => {
    const t = scratch();
    const request =
      "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=localhost -addext subjectAltName=DNS:localhost";
    execFileSync("openssl", request.split(" "), { cwd: t.project, stdio: "ignore" });
    const server = createServer({ key: t.read("key"), cert: t.read("cert") }, ({ socket }, response) =>
      response.end(JSON.stringify({ decision: "deny", reason: (socket as TLSSocket).servername })),
    );
    // Whichever address the name has first, so that no other is dialled.
    await once(server.listen(0, "localhost"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
    const url = `https://localhost:${(server.address() as AddressInfo).port}/`;
    configure(t, "hookrail", { BeforeTool: { type: "http", url } }, { user: true });
    const fire = async (env = {}) =>
      JSON.parse(
        (await t.cli(["fire", "BeforeTool", "--json"], { stdin: JSON.stringify(shellCall("ls")), env })).stdout,
      );
    expect(await fire({ NODE_EXTRA_CA_CERTS: t.path("cert") })).toMatchObject({ reason: "localhost", warnings: [] });
    expect((await fire()).warnings).toMatchObject([{ message: expect.stringContaining("SELF_SIGNED_CERT") }]);
  },
);
