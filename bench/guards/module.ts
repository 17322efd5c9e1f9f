import { defineHook } from "hookrail/hook";

export default defineHook({
  BeforeTool({ tool_input }) {
    if (/\brm\s+-rf\b/.test(String(tool_input.command))) return { decision: "deny", reason: "No recursive deletes." };
  },
});
