let text = "";
process.stdin.setEncoding("utf8");
process.stdin.on("data", (chunk) => {
  text += chunk;
});
process.stdin.on("end", () => {
  const { command } = JSON.parse(text).tool_input;
  const answer = /\brm\s+-rf\b/.test(command) ? { decision: "deny", reason: "No recursive deletes." } : {};
  console.log(JSON.stringify(answer));
});
