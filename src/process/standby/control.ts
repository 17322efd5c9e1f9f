// What the host and a gate say to each other. End of input, at any point, tells the gate to exit.
export const CONTROL_FD: number = 3;
/** A socket on which Node's gate practises reading and writing, since the real stdio must stay untouched. */
export const REHEARSAL_FD: number = 4;

export const GO: string = "\n";
/** Node only: there is time to warm up. */
export const REHEARSE: string = "r";
/** From Node's gate, in place of an exit code: what it prepared is out of date, and it has run nothing. */
export const STALE: string = "s";
/** Follows an exit code if a child of the hook may still hold its pipes. */
export const PIPES_SHARED: string = "&";
