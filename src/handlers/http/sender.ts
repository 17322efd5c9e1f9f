import { randomUUID } from "node:crypto";

/** Sent with every request, so that a process that also serves hooks can tell when it has called itself. */
export const SENDER_HEADER: string = "x-hookrail-sender";
export const SENDER_ID: string = randomUUID();
