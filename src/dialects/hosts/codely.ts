import { openCommon } from "./firings.ts";
import { GEMINI_EVENTS, geminiReply } from "./gemini.ts";
import type { Host } from "./host.ts";

export const codely: Host = {
  title: "Codely",
  dialect: "codely",
  open: openCommon,
  reply: geminiReply,
  events: {
    ...GEMINI_EVENTS,
    SessionStart: { fires: ["SessionStart"], obeys: ["deny", "stop", "context"] },
    AfterToolFailure: { fires: ["AfterToolFailure"], obeys: [] },
    PermissionRequest: { fires: ["PermissionRequest"], obeys: [] },
    PermissionDenied: { fires: ["PermissionDenied"], obeys: [] },
    FileChanged: { fires: ["FileChanged"], obeys: [] },
    SubagentStart: { fires: ["SubagentStart"], obeys: [] },
    SubagentStop: { fires: ["SubagentStop"], obeys: [] },
    PostCompress: { fires: ["PostCompress"], obeys: [] },
  },
};
