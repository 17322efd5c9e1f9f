// Stands in for the hook's script while a Node standby rehearses.
exports.rehearsed = true;
