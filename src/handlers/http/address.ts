// Which hosts an HTTP hook may reach. Each function gives the reason to refuse, or nothing.
import ipaddr from "ipaddr.js";

const METADATA_NAMES: ReadonlySet<string> = new Set([
  "metadata.google.internal",
  "metadata.goog",
  "metadata.azure.internal",
  "metadata.tencentyun.com",
]);
const LOOPBACK_ALIASES: ReadonlySet<string> = new Set(["localhost.localdomain", "ip6-localhost", "ip6-loopback"]);

// Clouds hand out a machine's credentials at these addresses.
const METADATA_ADDRESSES: ReadonlySet<string> = new Set([
  "169.254.169.254",
  "169.254.170.2", // Amazon ECS
  "169.254.170.23", // Amazon EKS
  "fd00:ec2::254",
  "fd00:ec2::23",
  "fd20:ce::254", // Google
  "168.63.129.16", // Azure
  "100.100.100.200", // Alibaba
  "169.254.0.23", // Tencent
  "192.0.0.192", // Oracle
]);

const PRIVATE_RANGES: ReadonlySet<string> = new Set([
  "private",
  "carrierGradeNat",
  "linkLocal",
  "uniqueLocal",
  "deprecatedSiteLocal",
]);
const NO_ONE_HOST: ReadonlySet<string> = new Set(["unspecified", "broadcast", "multicast"]);

/** IPv6 ranges that carry an IPv4 address, and the byte at which it starts. */
const CARRIERS: readonly (readonly [range: string, offset: number])[] = [
  ["::ffff:0:0/96", 12],
  ["::ffff:0:0:0/96", 12],
  ["::/96", 12],
  ["64:ff9b::/96", 12],
  ["64:ff9b:1::/48", 12],
  ["2002::/16", 2],
];

const METADATA: string = "is a cloud metadata endpoint, which no setting allows";

/** The address that a packet would end up at. */
function destinationOf(text: string): ipaddr.IPv4 | ipaddr.IPv6 {
  const address = ipaddr.parse(text.replace(/%.*/, ""));
  if (address.kind() === "ipv4" || address.range() === "loopback") return address;
  const [, offset] = CARRIERS.find(([range]) => address.match(ipaddr.parseCIDR(range))) ?? [];
  return offset === undefined ? address : ipaddr.fromByteArray(address.toByteArray().slice(offset, offset + 4));
}

export function addressRefusal(address: string, allowPrivate: boolean): string | undefined {
  const destination = destinationOf(address);
  if (METADATA_ADDRESSES.has(destination.toString())) return METADATA;
  if (NO_ONE_HOST.has(destination.range())) return "is not the address of one machine; for this one, use 127.0.0.1";
  if (allowPrivate || !PRIVATE_RANGES.has(destination.range())) return undefined;
  return "is on a private network; to allow that, set security.allowPrivateNetworkHooks in user or system settings";
}

/** For a host as the URL parser leaves it, without brackets. What a name resolves to has to be checked as well. */
export function hostRefusal(host: string, allowPrivate: boolean): string | undefined {
  if (ipaddr.isValid(host)) return addressRefusal(host, allowPrivate);
  const name = host.replace(/\.$/, "");
  if (METADATA_NAMES.has(name)) return METADATA;
  return LOOPBACK_ALIASES.has(name) ? "is a name that is always refused; use localhost" : undefined;
}
