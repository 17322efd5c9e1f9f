# DotCraft's protocol: observe.
{ cat; echo; } >> audit.log
