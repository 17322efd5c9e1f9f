// Imported by a Node standby whose hook may import CommonJS.
exports.rehearsed = true;
