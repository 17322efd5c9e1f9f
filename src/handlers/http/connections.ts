import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import { Agent as HttpAgent } from "node:http";
import { Agent as HttpsAgent } from "node:https";
import type { LookupFunction, Socket, TcpNetConnectOpts } from "node:net";
import { addressRefusal } from "./address.ts";

/** Under the time after which routers commonly forget a quiet connection without telling either end. */
const IDLE_MS: number = 30_000;

export interface Network {
  resolve(host: string): Promise<LookupAddress[]>;
  /** Replaces Node's own way to open a socket. For a name, it has to dial what `options.lookup` gives. */
  connect?(options: TcpNetConnectOpts): Socket;
}

export const SYSTEM_NETWORK: Network = { resolve: (host) => lookup(host, { all: true }) };

export class AddressRefused extends Error {}

/** The socket is given the very addresses that were checked, so a name cannot change its answer in between. */
function checkedLookup(network: Network, allowPrivate: boolean): LookupFunction {
  const resolveChecked = async (host: string): Promise<LookupAddress[]> => {
    const addresses = await network.resolve(host);
    const refusal = addresses.map(({ address }) => addressRefusal(address, allowPrivate)).find(Boolean);
    if (refusal) throw new AddressRefused(`its host resolves to an address that ${refusal}`);
    return addresses;
  };
  return (host, _options, done) =>
    void resolveChecked(host).then(
      (addresses) => done(null, addresses),
      (error: Error) => done(error, []),
    );
}

/** Kept-alive connections. Idle ones do not hold the process open. */
export class Connections {
  readonly #network: Network;
  readonly #agents: Map<string, HttpAgent> = new Map();

  constructor(network: Network) {
    this.#network = network;
  }

  /** Each policy has its own pool, or one hook could inherit a socket that only another may open. */
  agentFor(secure: boolean, allowPrivate: boolean): HttpAgent {
    const key = `${secure} ${allowPrivate}`;
    const known = this.#agents.get(key);
    if (known) return known;
    const agent = new (secure ? HttpsAgent : HttpAgent)({
      keepAlive: true,
      timeout: IDLE_MS,
      // Makes Node ask `lookup` for all addresses, and try each: "localhost" has two.
      autoSelectFamily: true,
      lookup: checkedLookup(this.#network, allowPrivate),
    });
    if (this.#network.connect) Object.assign(agent, { createConnection: this.#network.connect });
    this.#agents.set(key, agent);
    return agent;
  }

  close(): void {
    for (const agent of this.#agents.values()) agent.destroy();
  }
}

export function dropIdleSockets(agent: HttpAgent): void {
  for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
}
