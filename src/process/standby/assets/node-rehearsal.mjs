// Imported by a Node standby, so that the module loader has done its job once before the hook needs it.
import "node:fs";

export const url = await import.meta.url;
