import { type Agent, type ClientRequest, type IncomingMessage, type RequestOptions, request } from "node:http";
import type { Readable } from "node:stream";
import { constants, createGunzip } from "node:zlib";
import { codeOf } from "../../core/errors.ts";
import { inMib, MAX_OUTPUT_BYTES } from "../../core/limits.ts";
import { failed, type Outcome } from "../../core/outcome.ts";
import { AddressRefused, dropIdleSockets } from "./connections.ts";

const JSON_TYPE: RegExp = /^application\/([\w.-]+\+)?json\b/i;
const UTF8: InstanceType<typeof TextDecoder> = new TextDecoder();

const CAUSES: Readonly<Record<string, string>> = {
  ECONNREFUSED: "nothing listens at its URL",
  ENOTFOUND: "its host name was not found",
  ECONNRESET: "the server closed the connection without a reply",
  ERR_INVALID_HTTP_TOKEN: "one of its headers has a name that HTTP does not allow",
};

// Only the code is passed on: Node's messages quote the host, which may come from a secret.
function networkFailure(error: unknown): Outcome {
  if (error instanceof AddressRefused) return failed("refused", `was refused: ${error.message}`);
  const code = codeOf(error) ?? "unknown error";
  return failed("error", `failed: ${CAUSES[code] ?? "the request did not go through"} (${code})`);
}

function statusFailure(status: number): Outcome {
  const redirect = status >= 300 && status < 400 ? ", a redirect, which is never followed" : "";
  return failed("error", `got HTTP status ${status}${redirect}`);
}

/** We ask for no compression, but some servers use it regardless, and the vendors' clients cope. */
function bodyOf(response: IncomingMessage): Readable {
  if (response.headers["content-encoding"]?.toLowerCase() !== "gzip") return response;
  return response.pipe(createGunzip({ finishFlush: constants.Z_SYNC_FLUSH }));
}

/** One POST and its reply. */
export class Post {
  readonly outcome: Promise<Outcome>;
  readonly #chunks: Buffer[] = [];
  #settle: (outcome: Outcome) => void = () => {};
  #request: ClientRequest | undefined;
  #mayResend: boolean = true;

  constructor(options: RequestOptions & { agent: Agent }, body: Buffer) {
    this.outcome = new Promise((resolve) => {
      this.#settle = resolve;
    });
    this.#send(options, body);
  }

  /** The body of a 2xx reply, as far as it has come. */
  received(): string {
    return UTF8.decode(Buffer.concat(this.#chunks));
  }

  /** Ends the exchange with this outcome, unless it has one. */
  end(outcome: Outcome): void {
    this.#mayResend = false;
    this.#settle(outcome);
    this.#request?.destroy();
  }

  #send(options: RequestOptions & { agent: Agent }, body: Buffer): void {
    try {
      const sent = request(options, (response) => this.#read(response));
      this.#request = sent;
      sent.on("upgrade", (response, socket) => {
        socket.destroy();
        this.end(statusFailure(response.statusCode ?? 0));
      });
      sent.on("error", (error) => {
        // A server may close an idle connection just as we use it again. That is no reason to lose a guard's answer.
        const stale = sent.reusedSocket && (codeOf(error) === "ECONNRESET" || codeOf(error) === "EPIPE");
        if (!stale || !this.#mayResend) return this.end(networkFailure(error));
        this.#mayResend = false;
        dropIdleSockets(options.agent);
        this.#send(options, body);
      });
      sent.end(body);
    } catch (error) {
      this.end(networkFailure(error));
    }
  }

  #read(response: IncomingMessage): void {
    this.#mayResend = false;
    response.on("error", () => this.end(failed("error", "got a reply that was cut short")));
    const status = response.statusCode ?? 0;
    if (status < 200 || status > 299) {
      this.end(statusFailure(status));
      return;
    }
    const body = bodyOf(response);
    let size = 0;
    body.on("error", () => this.end(failed("error", "got a reply that could not be decompressed")));
    body.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= MAX_OUTPUT_BYTES) return void this.#chunks.push(chunk);
      this.end(failed("too-much-output", `got a reply of more than ${inMib(MAX_OUTPUT_BYTES)}`));
      body.destroy();
    });
    body.on("end", () => {
      const json = JSON_TYPE.test(response.headers["content-type"] ?? "");
      this.#settle({ kind: "replied", body: this.received(), json });
    });
  }
}
